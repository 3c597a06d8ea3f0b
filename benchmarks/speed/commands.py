"""Whole processes on small inputs. The package's modules are compiled first, as pip does."""

import compileall
import tempfile
from argparse import Namespace
from itertools import islice
from pathlib import Path

import spacy_perin
from benchmarks.speed.timing import command, least, python, report


def run(options: Namespace) -> None:
    compileall.compile_dir(Path(spacy_perin.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        gold, text, parsed, penman = (
            Path(name, file) for file in ("gold.mrp", "a.txt", "parsed.mrp", "a.penman")
        )
        spacy_perin.write(islice(spacy_perin.read(options.data / "eds/wsj-dev.mrp.gz"), 20), gold)
        command("parse", gold, "-o", parsed)
        text.write_text("Kim wants to buy a bike.\n")
        imports = "importing spaCy and spacy-transformers"
        jobs = {
            "score, 20 parsed graphs": lambda: command("score", gold, parsed),
            "convert, 20 graphs to PENMAN": lambda: command("convert", gold, penman),
            imports: lambda: python("-c", "import spacy, spacy_transformers"),
            "parse, one sentence": lambda: command("parse", text),
        }
        seconds = least(jobs, rounds=5)
    for job, time in seconds.items():
        report(job, time, f"{time - seconds[imports]:+.2f} s" if job.startswith("parse") else "")

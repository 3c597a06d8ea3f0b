"""The same sentences through each interface, from text to lines of MRP.

The command's time is less that of the same command on one sentence.
"""

import json
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks.speed.timing import command, inputs, least, report

N_TOKENS = 20_000


def run(options: Namespace) -> None:
    from spacy_perin.pipeline import bundled

    english = options.data / "eds/wsj-test.mrp.gz"
    for model, path in [*((name, english) for name in bundled.frameworks()), *options.model]:
        compare(model, inputs(path))


def compare(model: str, texts: list[str]) -> None:
    from spacy_perin.pipeline.streams import load_pipeline

    nlp, sentences, n_tokens = load_pipeline(model), [], 0
    while n_tokens < N_TOKENS:
        sentences.append(texts[len(sentences) % len(texts)])
        n_tokens += len(nlp.make_doc(sentences[-1]))
    nlp(sentences[0])

    def pipe(size: int):
        docs = ["\n\n".join(sentences[i : i + size]) for i in range(0, len(sentences), size)]
        return lambda: sum(len(json.dumps(doc._.graph.to_mrp())) for doc in nlp.pipe(docs))

    with tempfile.TemporaryDirectory() as name:
        long, short = Path(name, "long.txt"), Path(name, "short.txt")
        long.write_text("\n\n".join(sentences), encoding="utf-8")
        short.write_text(sentences[0], encoding="utf-8")
        jobs = {"sentences": pipe(1), "20-sentence Docs": pipe(20), "one Doc": pipe(len(sentences))}
        jobs["command"] = lambda: command("parse", long, "--model", model)
        jobs["start"] = lambda: command("parse", short, "--model", model)
        seconds = least(jobs)
    seconds["command"] -= seconds.pop("start")
    for job, time in seconds.items():
        note = f"{n_tokens / time:.0f} tokens/s, {time / min(seconds.values()):.2f} of the fastest"
        report(f"{model[-24:]}, {job}", time, note)

"""`parse --lines` on 10,000 and 100,000 sentences drawn from `train` and `wsj-train`."""

import random
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks.speed.timing import command, inputs, report


def run(options: Namespace) -> None:
    eds = options.data / "eds"
    texts = inputs(eds / "train.mrp.gz") + inputs(eds / "wsj-train.mrp.gz")
    random.Random(0).shuffle(texts)
    with tempfile.TemporaryDirectory() as name:
        source, output = Path(name, "in.txt"), Path(name, "out.mrp")
        for count in (10_000, 100_000):
            lines = [texts[i % len(texts)] for i in range(count)]
            source.write_text("\n".join(lines), encoding="utf-8")
            seconds, gigabytes = command("parse", "--lines", source, "-o", output)
            words = sum(len(line.split()) for line in lines) / count
            note = f"{1000 * seconds / count:.2f} ms each, of {words:.1f} words; {gigabytes:.2f} GB"
            report(f"{count:,} sentences", seconds, note)

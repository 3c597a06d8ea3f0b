"""The same sentences through each interface, from text to lines of MRP.

Each interface has a new process. They run at the same time on one core, so that a machine whose
speed drifts slows all alike. The command's time is less that of the same command on one sentence.
"""

import json
import os
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path

from benchmarks.speed.timing import command, inputs, report

N_TOKENS = 25_000


def run(options: Namespace) -> None:
    from spacy_perin.pipeline import bundled

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    english = options.data / "eds/wsj-test.mrp.gz"
    for model, path in [*((name, english) for name in bundled.frameworks()), *options.model]:
        compare(model, inputs(path))


def compare(model: str, texts: list[str]) -> None:
    import spacy

    tokenizer, stream, sentences, n_tokens = spacy.blank("en"), cycle(texts), [], 0
    while n_tokens < N_TOKENS:
        sentences.append(next(stream))
        n_tokens += len(tokenizer(sentences[-1]))
    sizes = {"sentences": 1, "20-sentence Docs": 20, "one Doc": len(sentences)}
    with ProcessPoolExecutor(5, get_context("spawn")) as pool:
        jobs = {name: pool.submit(pipe, model, sentences, size) for name, size in sizes.items()}
        jobs["command"] = pool.submit(parse, model, sentences)
        start = pool.submit(parse, model, sentences[:1])
    seconds = {name: job.result() for name, job in jobs.items()}
    seconds["command"] -= start.result()
    for job, spent in seconds.items():
        share = spent / min(seconds.values())
        note = f"{n_tokens / spent:.0f} tokens/s, {share:.2f} of the fastest"
        report(f"{model[-24:]}, {job}", spent, note)


def pipe(model: str, sentences: list[str], size: int) -> float:
    from spacy_perin.pipeline.streams import load_pipeline

    nlp = load_pipeline(model)
    nlp(sentences[0])
    texts = ["\n\n".join(sentences[i : i + size]) for i in range(0, len(sentences), size)]
    start = time.process_time()
    for doc in nlp.pipe(texts):
        json.dumps(doc._.graph.to_mrp())
    return time.process_time() - start


def parse(model: str, sentences: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.txt")
        path.write_text("\n\n".join(sentences), encoding="utf-8")
        return command("parse", path, "--model", model).seconds

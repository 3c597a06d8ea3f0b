"""The bundled model's time beside that of bare XLM-R base, in CPU seconds on one thread.

Usage: python benchmarks/parsing.py GRAPH_FILE

The yardsticks run `FacebookAI/xlm-roberta-base` in float32 on the file's first 128 sentences: B in
length-sorted batches of 16, B1 one at a time. Each figure is the least of three rounds, in which
the jobs take turns.
"""

import platform
import re
import sys
import time
from itertools import islice
from pathlib import Path

import spacy
import torch
from transformers import AutoModel, AutoTokenizer

import spacy_perin

YARDSTICK = "FacebookAI/xlm-roberta-base"


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()


def main(path: str) -> None:
    torch.set_num_threads(1)
    texts = [graph.input or "" for graph in islice(spacy_perin.read(path), 128)]
    tokenizer, encoder = (
        AutoTokenizer.from_pretrained(YARDSTICK),
        AutoModel.from_pretrained(YARDSTICK),
    )
    ordered = sorted(texts, key=lambda text: len(tokenizer(text).input_ids))

    def yardstick(size: int):
        starts = range(0, len(ordered), size)
        batches = [
            tokenizer(ordered[i : i + size], padding=True, return_tensors="pt") for i in starts
        ]
        return torch.inference_mode()(lambda: [encoder(**batch) for batch in batches])

    def pipeline(precision: str):
        nlp = spacy.blank("en")
        nlp.add_pipe("semantic_graph", config={"precision": precision})
        nlp("The first call loads the model.")
        return nlp

    nlp, exact = pipeline("auto"), pipeline("float32")
    jobs = {
        "B": ("B", yardstick(16)),
        "B1": ("B1", yardstick(1)),
        "nlp.pipe": ("B", lambda: [doc._.graph.to_mrp() for doc in nlp.pipe(texts)]),
        "nlp.pipe, float32": ("B", lambda: [doc._.graph.to_mrp() for doc in exact.pipe(texts)]),
        "all in one Doc": ("B", lambda: nlp(" ".join(texts))._.graph.to_mrp()),
        "one sentence a call": ("B1", lambda: [nlp(text)._.graph.to_mrp() for text in texts]),
    }
    seconds = dict.fromkeys(jobs, float("inf"))
    for _ in range(3):
        for name, (_, job) in jobs.items():
            start = time.process_time()
            job()
            seconds[name] = min(seconds[name], time.process_time() - start)
    print(f"{cpu_name()}, PyTorch {torch.__version__}, {len(texts)} sentences")
    for name, (unit, _) in jobs.items():
        ratio, rate = seconds[name] / seconds[unit], len(texts) / seconds[name]
        print(f"{name:<22}{seconds[name]:>7.2f} s {ratio:>7.3f} {unit:<3}{rate:>6.0f} sentences/s")


if __name__ == "__main__":
    main(sys.argv[1])

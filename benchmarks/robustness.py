"""What careless or typeset text costs a model, in MRP F1 against the graphs of the original.

Usage: python benchmarks/robustness.py MODEL GRAPH_FILE...

No change moves a character, so the parsed anchors hold for the original text.
"""

import re
import sys
from dataclasses import replace

import spacy_perin
from spacy_perin.metrics import score_pairs
from spacy_perin.pipeline.streams import Parser, load_pipeline


def curl(text: str) -> str:
    opening = str.maketrans("'\"", "\u2018\u201c")
    text = re.sub(r"""(?<![^\s(\[])['"]+(?=\S)""", lambda marks: marks[0].translate(opening), text)
    return text.translate(str.maketrans("'\"", "\u2019\u201d"))


CHANGES = {
    "as it is": lambda text: text,
    "lower case": lambda text: "".join(character.lower()[0] for character in text),
    "no final punctuation": lambda text: re.sub(r"(?<=\S)\s*[.?!:;,]+\s*$", "", text),
    "curly quotes": curl,
}


def main(model: str, *paths: str) -> None:
    parser = Parser(load_pipeline(model))
    for path in paths:
        gold = list(spacy_perin.read(path))
        print(f"{path}: {len(gold)} graphs")
        for name, change in CHANGES.items():
            changed = [replace(graph, input=change(graph.input)) for graph in gold]
            pairs = zip(gold, parser.graphs(changed), strict=True)
            result = score_pairs((g, replace(parsed, input=g.input)) for g, (_, parsed) in pairs)
            count = sum(a.input != b.input for a, b in zip(gold, changed, strict=True))
            print(f"  {name}: {100 * result['all']['f']:.2f}, with {count} sentences changed")


if __name__ == "__main__":
    main(*sys.argv[1:])

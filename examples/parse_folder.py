"""Parse each .txt file of a folder into one graph file, with a graph for each sentence.

Usage: python examples/parse_folder.py FOLDER graphs.mrp.gz
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import spacy_perin


def graphs(folder: Path) -> Iterator[spacy_perin.Graph]:
    nlp = spacy_perin.load()
    texts = ((path.read_text("utf-8-sig"), path) for path in sorted(folder.rglob("*.txt")))
    for doc, path in nlp.pipe(texts, as_tuples=True, batch_size=8):
        sentences = (sentence for sentence in doc.sents if sentence.text.strip())
        for number, sentence in enumerate(sentences, 1):
            graph = sentence._.graph
            graph.id = f"{path.relative_to(folder).as_posix()}:{number}"
            yield graph


parser = argparse.ArgumentParser(description="Parse a folder of .txt files.")
parser.add_argument("folder", type=Path)
parser.add_argument("output", help="a graph file, such as graphs.mrp.gz or graphs.penman")
arguments = parser.parse_args()
if not arguments.folder.is_dir():
    parser.error(f"{arguments.folder} is not a folder")
spacy_perin.write(graphs(arguments.folder), arguments.output)

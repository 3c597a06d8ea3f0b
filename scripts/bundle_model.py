"""Make a trained pipeline the package's bundled model.

Usage: python scripts/bundle_model.py training/eds-small/model-best
"""

import sys

import spacy

from spacy_perin.network import weights
from spacy_perin.pipeline import SemanticGraph, bundled
from spacy_perin.pipeline.transformer import encoder_of


def main(path: str) -> None:
    nlp = spacy.load(path)
    modules = {"encoder": encoder_of(nlp.get_pipe("transformer").model).module}
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, SemanticGraph):
            modules[pipe.framework_name] = pipe.parser.module
    bundled.FOLDER.mkdir(parents=True, exist_ok=True)
    for name, module in modules.items():
        size = (bundled.FOLDER / f"{name}.safetensors").write_bytes(
            weights.dumps(module, int8=True)
        )
        print(f"{name}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(sys.argv[1])

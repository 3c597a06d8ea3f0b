"""The weights inside the package: one English encoder, and a parser for each framework."""

from pathlib import Path

from spacy_perin.errors import PipelineError

FOLDER = Path(__file__).parent.parent / "models" / "en"
LANGUAGE = "en"
_ENCODER = "encoder"


def frameworks() -> list[str]:
    return sorted({path.stem for path in FOLDER.glob("*.safetensors")} - {_ENCODER})


def encoder_weights() -> bytes:
    return (FOLDER / f"{_ENCODER}.safetensors").read_bytes()


def parser_weights(framework: str) -> bytes:
    if framework not in frameworks():
        raise PipelineError(
            f"There is no bundled model for {framework!r}, only for {frameworks()}. Train one with "
            "`spacy train`, as docs/training.md describes, and load it with `spacy.load`."
        )
    return (FOLDER / f"{framework}.safetensors").read_bytes()

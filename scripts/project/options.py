"""The variables of project.yml."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy_perin.errors import PerinError

from .banks import Bank

_SETTING = r"\w+(?:\.[\w@]+)+"


@dataclass(frozen=True)
class Options:
    data: Path = Path("assets/sources")
    source: Path | None = None
    text: Path | None = None
    skip_broken: bool = False
    splits: Path | None = None
    config: Path | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    gpu_id: int = -1
    version: str = "0.1.0"
    build: str = "sdist"
    trees: str = "normalized"
    target_size: int = 100

    def file(self, bank: Bank, split: str) -> Path:
        """Where one of a bank's splits is written."""
        return (self.splits or Path("assets", bank.name)) / f"{split}.mrp.gz"


def parse_overrides(text: str) -> dict[str, Any]:
    """Config settings from `name=value` pairs. Strings are bare, also in a list: `[en,de]`.

    `spacy project run` would take `--name value` for its own, and it fails on quotation marks.
    """
    overrides = {}
    for pair in filter(None, re.split(rf"\s+(?={_SETTING}=)", text.strip())):
        name, _, value = pair.partition("=")
        if not (value and re.fullmatch(_SETTING, name)):
            raise PerinError(f"{pair!r} is no override; write it like training.max_steps=5000")
        overrides[name] = _value(value)
    return overrides


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        if text.startswith("[") and text.endswith("]"):
            return [_value(item.strip()) for item in text[1:-1].split(",")]
        return text

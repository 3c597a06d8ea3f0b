"""How a record was written in its MRP source, where that differs from how we would write it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Spelling:
    """Kept beside a record so that reading and writing a file changes nothing in it.

    Attributes:
        blank: Fields that were present although null or empty, with that value.
        absent: Fields that are always written, but were left out.
        numeric_id: The graph's id, if it was a number.
        legacy: Whether an edge's attributes went by their old name, `properties`.
        pairs: All (name, value) pairs, if a name was repeated.
        anchor_extras: The unknown fields of each anchor, if any anchor had some.
    """

    blank: tuple[tuple[str, Any], ...] = ()
    absent: tuple[str, ...] = ()
    numeric_id: float | None = None
    legacy: bool = False
    pairs: tuple[tuple[str, Any], ...] = ()
    anchor_extras: tuple[dict[str, Any], ...] = ()


def named_values(values: dict[str, Any], spelling: Spelling | None) -> list[tuple[str, Any]]:
    """The pairs as they were read, unless `values` has been edited since."""
    if spelling is not None and spelling.pairs and dict(spelling.pairs) == values:
        return list(spelling.pairs)
    return list(values.items())

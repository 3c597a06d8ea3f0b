"""AMR's inverse roles, by the rules of the MRP shared tasks. They mind case."""

from ._model import Edge


def normal_label(label: str | None) -> str | None:
    """The label of the reversed edge, if this label is an inverse.

    >>> [normal_label(label) for label in ("ARG0-of", "mod", "ARG0", "prep-out-of")]
    ['ARG0', 'domain', None, None]
    """
    if label == "mod":
        return "domain"
    if label and label.endswith("-of-of" if label.startswith("prep-") else "-of"):
        return label.removesuffix("-of")
    return None


def normal_direction(edge: Edge) -> tuple[int, int, str | None]:
    """Source, target and label, with any inversion undone."""
    normal = normal_label(edge.label) if edge.normal is None else edge.normal
    if normal is None:
        return edge.source, edge.target, edge.label
    return edge.target, edge.source, normal

"""The declaration of a framework, and the registry of declarations."""

from collections.abc import Callable
from dataclasses import dataclass

import catalogue

from spacy_perin.errors import PipelineError
from spacy_perin.graph import Graph

frameworks = catalogue.create("spacy_perin", "frameworks", entry_points=True)


def unchanged(graph: Graph) -> Graph:
    return graph


@dataclass(frozen=True)
class Framework:
    """How the graphs of a framework are learned and rebuilt.

    name, flavor: the MRP fields of its graphs.
    separators: what may stand for a space in a label that spans several words.
    text_properties: properties whose values are rewrites of the anchored words.
    contiguous: whether a node has one anchor, from its first token to its last.
    preprocess, postprocess: applied to a gold graph before training, and to a parsed one.
    """

    name: str
    flavor: int
    separators: tuple[str, ...] = ("",)
    text_properties: tuple[str, ...] = ()
    contiguous: bool = False
    preprocess: Callable[[Graph], Graph] = unchanged
    postprocess: Callable[[Graph], Graph] = unchanged


def get_framework(name: str) -> Framework:
    if name not in frameworks:
        raise PipelineError(
            f"There is no framework {name!r}, and so no bundled model for it. Use one of "
            f"{sorted(frameworks.get_all())}, or register a Framework and train it with "
            "`spacy train`, as docs/training.md describes."
        )
    framework: Framework = frameworks.get(name)()
    return framework

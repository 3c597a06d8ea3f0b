"""The declaration of a framework, and the registry of declarations."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import catalogue

from spacy_perin.errors import PipelineError
from spacy_perin.frameworks.linking import Candidates, link_likely
from spacy_perin.graph import Edge, Graph

Anchoring = Literal["span", "tokens", "optional", "artificial"]
Properties = Literal["nodes", "together", "apart"]

frameworks = catalogue.create("spacy_perin", "frameworks", entry_points=True)


def unchanged(graph: Graph) -> Graph:
    return graph


@dataclass(frozen=True)
class Framework:
    """How the graphs of a framework are learned and rebuilt.

    name, flavor: the MRP fields of its graphs. None takes those of the training data.
    anchoring: a node has one `span`, any `tokens`, `optional` tokens, or no anchors, so that
        `artificial` ones are found. None chooses by the training data.
    splits_tokens: whether an anchor may start or end inside a token, as in "did|n't".
    separators: what may stand for a space in a label that spans several words.
    properties: learned as `nodes`, `together` in one head, or `apart` in one each. None leaves
        the choice between the first two to the network's settings.
    text_properties: properties whose values are rewrites of the anchored words.
    sense_property: a property that names a frame of the label in a valency lexicon.
    many_tops: whether each node is a top or not by itself.
    may_be_empty: whether a sentence may have no top, or no node at all.
    every_word: whether a word that nearly always has a node is sure to get one.
    link: chooses a parsed graph's edges, and may correct its tops.
    preprocess: applied to a gold graph before training.
    postprocess: its inverse, which may change the parsed graph in place. A sentence that was
        cut comes as the union of its pieces.
    """

    name: str | None
    flavor: int | None
    anchoring: Anchoring | None = "tokens"
    splits_tokens: bool = False
    separators: tuple[str, ...] = ("",)
    properties: Properties | None = None
    text_properties: tuple[str, ...] = ()
    sense_property: str | None = None
    many_tops: bool = False
    may_be_empty: bool = False
    every_word: bool = False
    link: Callable[[Candidates], list[Edge]] = link_likely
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

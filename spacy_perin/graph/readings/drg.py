"""Discourse representation graphs, in which boxes and roles are nodes too."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._reading import Frame, Reading, Role

if TYPE_CHECKING:
    from .._view import Link, NodeView

_SYNSET = re.compile(r"(.+)\.([a-z])\.\d+")
_CIRCUMSTANCES = frozenset(
    {"Time", "Start", "Finish", "Duration", "Frequency", "Location", "Path", "Manner", "Degree"}
)


class Drg(Reading):
    modifiers_point_to_heads = False

    def lemma(self, node: NodeView) -> str:
        """An entity goes by its name, or else by its role in life."""
        names = [it.node for key in ("Name", "Role") for it in _roles(node) if it.name == key]
        label = super().lemma(names[0] if names else node)
        word = match[1] if (match := _SYNSET.fullmatch(label)) else label.strip('"')
        return word.replace("_", " ").replace("~", " ")

    def binds(self, link: Link) -> bool:
        return link.role is None

    def frames(self, node: NodeView) -> Iterable[Frame]:
        """Verbs, and adjectives with a time. The bearer of an `Attribute` points to it."""
        if synset := _SYNSET.fullmatch(node.label or ""):
            roles = [it for it in _roles(node) if not _is_tense(it)]
            if synset[2] == "v":
                yield Frame(node, roles)
            elif synset[2] == "a" and any(it.name == "Time" for it in _roles(node)):
                inverse = [
                    Role(f"{role.label}Of", bearer.source, True)
                    for role in (it.source for it in node.incoming if it.role is None)
                    for bearer in role.incoming
                    if bearer.role is None
                ]
                yield Frame(node, roles + inverse)

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        return node.children("NEGATION")

    def passes_negation_to(self, node: NodeView) -> Iterable[NodeView]:
        return node.children("in", "POSSIBILITY")


def _is_tense(role: Role) -> bool:
    """Whether a time is placed only against the present or another such time."""
    labels = {role.node.label, *(it.node.label for it in _roles(role.node))}
    return role.name == "Time" and labels <= {"time.n.08", '"now"'}


def _roles(node: NodeView) -> list[Role]:
    return [
        Role(name, link.target, name not in _CIRCUMSTANCES)
        for role in (it.target for it in node.outgoing if it.role is None)
        for link in role.outgoing
        if link.role is None and (name := role.label)
    ]

"""Patterns in PENMAN notation: `(verb / buy|acquire :ARG1 (buyer) :ARG2 (goods))`."""

import json
import logging
from fnmatch import fnmatchcase
from typing import Any

import penman

from ._model import Edge
from ._patterns import Pattern, PatternError, Relation, Test
from ._view import direction

_EXAMPLE = "(verb / acquire :ARG1 (buyer) :ARG2 (target))"

# The library warns of a missing value, which is raised here as an error instead.
logging.getLogger("penman").addHandler(logging.NullHandler())


def from_penman(text: str) -> Pattern:
    try:
        # PENMAN ignores what follows a graph; inside one more node, that is an error.
        branches = penman.parse(f"(_ :pattern {text} :end _)").node[1]
    except penman.DecodeError, RecursionError:
        branches = []
    root = branches[0][1] if branches[1:] == [(":end", "_")] else None
    if not isinstance(root, tuple) or root[0] is None:
        raise PatternError(f"cannot read the pattern {text!r}; write it as in {_EXAMPLE}")
    pattern = Pattern({name: [] for name, _ in penman.Tree(root).nodes()})
    _add_node(pattern, root)
    return pattern


def _add_node(pattern: Pattern, tree: Any) -> None:
    name, branches = tree
    for role, value in branches:
        other = value[0] if isinstance(value, tuple) else value
        if other is None:
            raise PatternError(f"{role} needs a name or value after it, as in {_EXAMPLE}")
        if role == "/":
            pattern.nodes[name].append(_concept_test(_wildcards(value)))
        elif other in pattern.nodes:
            source, _, label = direction(Edge(0, 1, role[1:]))
            ends = (name, other) if source == 0 else (other, name)
            pattern.relations.append(Relation(*ends, _wildcards(label or "*")))
            if isinstance(value, tuple):
                _add_node(pattern, value)
        else:
            pattern.nodes[name].append(_property_test(role[1:], _wildcards(value)))


def _concept_test(test: Test) -> Test:
    return lambda node: test(node.label) or test(node.lemma)


def _property_test(name: str, test: Test) -> Test:
    return lambda node: name in node.properties and test(node.properties[name])


def _wildcards(symbol: str) -> Test:
    """A quoted string is taken as it is. Otherwise `|` parts choices, and `*` is any text."""
    if symbol.startswith('"'):
        try:
            literal = json.loads(symbol, strict=False)
        except ValueError:
            raise PatternError(f"cannot read the string {symbol}; double its backslashes") from None
        return lambda value: bool(str(value) == literal)
    choices = symbol.split("|")
    return lambda value: any(fnmatchcase("" if value is None else str(value), it) for it in choices)

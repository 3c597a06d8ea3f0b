"""Patterns as they are matched, and as lists of dicts in the manner of `DependencyMatcher`."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..errors import PerinError
from ._messages import abridged
from ._view import NodeView

type Test = Callable[[Any], bool]

_STEP_KEYS = ("LEFT_ID", "REL_OP", "ROLE", "RIGHT_ID", "RIGHT_ATTRS")
_OPERATORS = (">", "<", ">>", "<<")
_NODE_ATTRIBUTES = ("LABEL", "LEMMA", "TEXT", "IS_TOP", "NEGATED", "SCORE")
_TOKEN_STRINGS = ("ORTH", "LOWER", "NORM", "SHAPE", "POS", "TAG", "DEP", "ENT_TYPE", "ENT_KB_ID")
_TOKEN_FLAGS = ("IS_ALPHA", "IS_DIGIT", "IS_TITLE", "IS_UPPER", "IS_STOP", "LIKE_NUM", "LIKE_URL")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class PatternError(PerinError, ValueError):
    """A pattern is malformed, or asks for something that the graph does not have."""

    def __init__(self, message: str) -> None:
        super().__init__(abridged(message))


@dataclass(frozen=True, slots=True)
class Relation:
    """An edge whose role passes a test; or, if `is_path`, a chain of such edges."""

    source: str
    target: str
    role: Test
    is_path: bool = False


@dataclass(slots=True)
class Pattern:
    nodes: dict[str, list[Test]] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)


def from_steps(steps: Sequence[Mapping[str, Any]]) -> Pattern:
    if not (steps and isinstance(steps, Sequence) and all(isinstance(s, Mapping) for s in steps)):
        raise PatternError("a pattern is a string in PENMAN notation or a list of dicts")
    pattern = Pattern()
    for step in steps:
        _add_step(pattern, step)
    return pattern


def _add_step(pattern: Pattern, step: Mapping[str, Any]) -> None:
    for key in step:
        _check(key, _STEP_KEYS, "key")
    if not isinstance(right := step.get("RIGHT_ID"), str):
        raise PatternError("each dict of a pattern needs a name as its RIGHT_ID")
    if pattern.nodes or step.keys() - {"RIGHT_ID", "RIGHT_ATTRS"}:
        left, op = step.get("LEFT_ID"), step.get("REL_OP", ">")
        if left not in list(pattern.nodes):
            raise PatternError(f"the LEFT_ID of {right!r} must be the RIGHT_ID of an earlier dict")
        _check(op, _OPERATORS, "REL_OP")
        source, target = (str(left), right) if ">" in op else (right, str(left))
        role = _value_test(step.get("ROLE", {}))
        pattern.relations.append(Relation(source, target, role, len(op) == 2))
    tests = pattern.nodes.setdefault(right, [])
    for name, value in _items(step.get("RIGHT_ATTRS", {}), "RIGHT_ATTRS"):
        if name in ("PROPERTIES", "_"):
            get = _property if name == "PROPERTIES" else _extension
            tests += [_node_test(partial(get, key), it) for key, it in _items(value, name)]
        else:
            tests.append(_node_test(_getter(name), value))


def _getter(name: str) -> Callable[[NodeView], Any]:
    _check(
        name, (*_NODE_ATTRIBUTES, "PROPERTIES", *_TOKEN_STRINGS, *_TOKEN_FLAGS, "_"), "attribute"
    )
    if name in _TOKEN_STRINGS or name in _TOKEN_FLAGS:
        return partial(_token_attribute, name)
    return operator.attrgetter(name.lower())


def _property(name: str, node: NodeView) -> Any:
    return node.properties.get(name)


def _extension(name: str, node: NodeView) -> Any:
    if (token := _token(node, f"_.{name}")) is None:
        return None
    if not token.has_extension(name):
        raise PatternError(f"tokens have no extension {name!r}; register it with set_extension")
    return token._.get(name)


def _token_attribute(name: str, node: NodeView) -> Any:
    if (token := _token(node, name)) is None:
        return None
    annotation = {"POS": "POS", "TAG": "TAG", "DEP": "DEP", "ENT_TYPE": "ENT_IOB"}.get(name)
    value = getattr(token, name.lower() + "_" * (name in _TOKEN_STRINGS))
    if annotation and not value and not token.doc.has_annotation(annotation):
        raise PatternError(f"the pattern uses {name}; add a component that sets it to the pipeline")
    return value


def _token(node: NodeView, name: str) -> Any:
    if node.view.text.doc is None:
        raise PatternError(
            f"the pattern uses the token attribute {name}, but graph {node.view.graph.id!r} "
            "belongs to no Doc; match on `doc._.graph`, or use TEXT or LEMMA"
        )
    return node.head


def _node_test(get: Callable[[NodeView], Any], wanted: Any) -> Test:
    test = _value_test(wanted)
    return lambda node: test(get(node))


def _value_test(wanted: Any) -> Test:
    if isinstance(wanted, (list, tuple, set, frozenset)):
        wanted = {"IN": wanted}
    if not isinstance(wanted, Mapping):
        return lambda value: bool(value == wanted)
    tests = [_operator_test(name, operand) for name, operand in wanted.items()]
    return lambda value: all(test(value) for test in tests)


def _operator_test(name: str, operand: Any) -> Test:
    _check(name, ("IN", "NOT_IN", "REGEX", *_COMPARISONS), "operator")
    if name == "REGEX":
        try:
            regex = re.compile(operand)
        except (re.error, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise PatternError(f"{operand!r} is no regular expression: {error}") from None
        return lambda value: value is not None and bool(regex.search(str(value)))
    if name in _COMPARISONS:
        if not isinstance(operand, (int, float)):
            raise PatternError(f"{name} takes a number, not {operand!r}")
        return lambda value: isinstance(value, (int, float)) and _COMPARISONS[name](value, operand)
    if not isinstance(operand, (list, tuple, set, frozenset)):
        raise PatternError(f"{name} takes a list, not {operand!r}")
    members = list(operand)
    return lambda value: (value in members) == (name == "IN")


def _items(value: Any, what: str) -> list[tuple[Any, Any]]:
    if not isinstance(value, Mapping):
        raise PatternError(f"{what} must be a dict, not {value!r}")
    return list(value.items())


def _check(name: Any, known: Sequence[str], what: str) -> None:
    if name not in known:
        raise PatternError(f"unknown {what} {name!r} in a pattern; choose from {', '.join(known)}")

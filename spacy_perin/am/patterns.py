"""Local patterns of AM dependency trees (Donatelli et al. 2020), and their signatures."""

from typing import NamedTuple

from .evaluation import constant_at
from .trees import IGNORE, Tree


class Triple(NamedTuple):
    """The three trees of one sentence."""

    dm: Tree
    pas: Tree
    psd: Tree


def pattern(tree: Tree, position: int) -> str:
    """How a token attaches and how many arguments it takes, whatever the sources are called."""
    if tree[position].operation == IGNORE:
        return "EMPTY"
    lexical, filled = constant_at(tree, position).type, tree.arguments(position)
    match tree[position].kind, len(filled):
        case "APP", 0:
            return "BASIC"
        case "APP", 1:
            return "APP1"
        case "APP", 2:
            linked = any(a in filled or b in filled for a, _, b in lexical.edges)
            return "CAPP2" if linked else "APP2"
        case "MOD", 0:
            return {1: "MOD", 2: "CMOD"}.get(len(lexical.sources), "OTHER")
        case "MOD", 1:
            return "CONN"
    return "OTHER"


def signature(trees: Triple, position: int) -> str:
    """A token's patterns in DM, PAS and PSD, such as `MOD/MOD/EMPTY`."""
    return "/".join(pattern(tree, position) for tree in trees)

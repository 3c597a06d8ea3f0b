"""The seven transformations of Donatelli et al. 2020.

Each takes the trees of a sentence and the position `w` of a word, and proposes new tokens for
some of the trees. It need not prove that the result is well-typed: the caller checks.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from .constants import Constant, Link
from .evaluation import constant_at, term_types
from .patterns import Triple, signature
from .trees import BLANK, IGNORE, Token, Tree
from .types import Type

Changes = dict[int, Token]
# Each proposal is the name of a bank, and the changes to its tree.
Proposals = Iterator[tuple[str, Changes]]
Transformation = Callable[[Triple, int], Proposals]

_PUNCTUATION_AND_PARTICLES = frozenset(
    {"IN", "TO", "RP", ",", ":", "``", "''", "(", ")", "-LRB-", "-RRB-"}
)


def determiners(trees: Triple, w: int) -> Proposals:
    """PSD gets the determiner as a vacuous modifier of its noun."""
    if _pos(trees, w) == "DT" and signature(trees, w) == "MOD/MOD/EMPTY":
        yield "psd", _vacuous_modifier(trees.psd, w, trees.dm[w].head, "det")


def auxiliaries(trees: Triple, w: int) -> Proposals:
    """DM and PSD get the auxiliary as a vacuous modifier of its verb."""
    if _pos(trees, w).startswith("V") and signature(trees, w) == "EMPTY/CMOD/EMPTY":
        proposals = dict(_copies_of_pas_modifier(trees, w))
        if all(proposals.values()):
            yield from proposals.items()


def prepositions_in_psd(trees: Triple, w: int) -> Proposals:
    """A preposition that DM and PAS have takes over PSD's edge between its two arguments."""
    if _pos(trees, w) in ("IN", "TO") and signature(trees, w) == "CONN/CONN/EMPTY":
        yield "psd", _preposition(trees.psd, trees.pas, w)


def prepositions_in_dm_and_psd(trees: Triple, w: int) -> Proposals:
    """The same for a preposition that only PAS has."""
    if _pos(trees, w) in ("IN", "TO") and signature(trees, w) == "EMPTY/CONN/EMPTY":
        yield "dm", _preposition(trees.dm, trees.pas, w)
        yield "psd", _preposition(trees.psd, trees.pas, w)


def coordination(trees: Triple, w: int) -> Proposals:
    """The conjunction takes over DM's edge between two conjuncts, and becomes their head."""
    dm, _, psd = trees
    if _pos(trees, w) != "CC" or signature(trees, w) not in (
        "EMPTY/APP2/APP2",
        "EMPTY/OTHER/OTHER",
    ):
        return
    conjuncts = {s: c for s, c in psd.arguments(w).items() if s.startswith("op")}
    if conjuncts.keys() != {"op", "op2"}:
        return
    first, second = conjuncts["op"], conjuncts["op2"]
    for u, d in ((first, second), (second, first)):
        if dm[d].head == u and dm[d].source == "coord":
            yield "dm", _conjunction(dm, w, u, d, {first: "op1", second: "op2"})
            renamed = replace(psd[w], constant=constant_at(psd, w).renamed("op", "op1"))
            yield "psd", {w: renamed, first: replace(psd[first], operation="APP_op1")}


def copula(trees: Triple, w: int) -> Proposals:
    """DM gets the copula as a vacuous head that passes its subject to the adjective."""
    dm, _, psd = trees
    if psd[w].lemma != "be" or signature(trees, w) != "EMPTY/CAPP2/APP2":
        return
    arguments = psd.arguments(w)
    s, j = arguments.get("s"), arguments.get("o", arguments.get("oo"))
    if not (s and j and psd[j].pos.startswith("JJ")):
        return
    if dm.arguments(j).get("s") == s and not term_types(dm)[j].sources:
        head = _in_place_of(dm[j], dm[w], Constant.of("(o(s))", root="o"))
        yield "dm", {w: head, j: _argument(dm[j], w, "o"), s: _argument(dm[s], w, "s")}


def negation(trees: Triple, w: int) -> Proposals:
    """In PAS and PSD the negation becomes the head of what it negates, as in DM."""
    if trees.psd[w].lemma not in ("#Neg", "never") or signature(trees, w) != "APP1/MOD/MOD":
        return
    for bank, tree in (("pas", trees.pas), ("psd", trees.psd)):
        v, constant = tree[w].head, constant_at(tree, w)
        if (
            "mod" in trees.dm.arguments(w)
            and tree[w].operation == "MOD_mod"
            and len(constant.edges) == 1
            and not term_types(tree)[v].sources
        ):
            head = _in_place_of(tree[v], tree[w], replace(constant, root="mod"))
            yield bank, {w: head, v: _argument(tree[v], w, "mod")}


def punctuation(trees: Triple, w: int) -> Proposals:
    """DM and PSD get punctuation and particles as vacuous modifiers, where PAS has them."""
    if _pos(trees, w) in _PUNCTUATION_AND_PARTICLES and signature(trees, w) == "EMPTY/MOD/EMPTY":
        yield from _copies_of_pas_modifier(trees, w)


# Each step is one or more passes over the sentence.
STEPS: dict[str, tuple[Transformation, ...]] = {
    "determiners": (determiners,),
    "auxiliaries": (auxiliaries,),
    "prepositions": (prepositions_in_psd, prepositions_in_dm_and_psd),
    "coordination": (coordination,),
    "copula": (copula,),
    "negation": (negation,),
    "punctuation": (punctuation,),
}


def _pos(trees: Triple, w: int) -> str:
    """PSD's tag, or else PAS's: a graph has tags only for its nodes, and DM's are the noisiest."""
    return trees.pas[w].pos if trees.psd[w].pos == BLANK else trees.psd[w].pos


def _vacuous_modifier(tree: Tree, w: int, head: int, source: str) -> Changes:
    if tree[head].operation == IGNORE:
        return {}
    return {w: _modifier(tree[w], Constant.of(Type.of([source]), root=source), head, source)}


def _copies_of_pas_modifier(trees: Triple, w: int) -> Proposals:
    for bank, tree in (("dm", trees.dm), ("psd", trees.psd)):
        yield bank, _vacuous_modifier(tree, w, trees.pas[w].head, trees.pas[w].source)


def _preposition(tree: Tree, pas: Tree, w: int) -> Changes:
    """Put `w` on the tree's edge from `u` down to `d`, the two tokens that it links in PAS."""
    ((x, c),) = pas.arguments(w).items()
    m, p = pas[w].source, pas[w].head
    u, d = (p, c) if tree[c].head == p else (c, p)
    if tree[d].head != u:
        return {}
    source = tree[d].source
    owner, near, far = (d, x, m) if tree[d].kind == "MOD" else (u, m, x)
    owned = constant_at(tree, owner)
    if source not in owned.type.origins or owned.type.renaming(source):
        return {}
    if owner == d and term_types(tree)[d].sources != {source}:
        return {}
    if not (cut := _cut(owned, source, near, far)):
        return {}
    constant, edges = cut
    changes = {owner: replace(tree[owner], constant=constant)}
    changes[d] = _argument(changes.get(d, tree[d]), w, x)
    changes[w] = _modifier(tree[w], Constant.of(Type.of([m, x]), edges, near), u, m)
    return changes


def _conjunction(dm: Tree, w: int, u: int, d: int, op: dict[int, str]) -> Changes:
    """Put `w` above the conjuncts `u` and `d`, of which `d` hangs under `u`."""
    types = term_types(dm)
    owner, other = (d, u) if dm[d].kind == "MOD" else (u, d)
    if not (cut := _cut(constant_at(dm, owner), "coord", op[owner], op[other])):
        return {}
    constants = {u: constant_at(dm, u), d: constant_at(dm, d), owner: cut[0]}
    if owner == d:
        lower_type = types[d].without("coord")
        shared = {source: source for source in lower_type.sources}
    else:
        lower_type, shared = types[d], constant_at(dm, u).type.renaming("coord")
    arguments = dm.arguments(u)
    moved = {source: child for source, child in arguments.items() if source in shared.values()}
    upper_type = constants[u].type.without(*arguments.keys() - moved.keys())
    requests = [(op[u], source, source) for source in upper_type.sources]
    requests += [(op[d], x, b) for x, b in shared.items()]
    requests += upper_type.edges
    requests += [(shared[a], label, shared[b]) for a, label, b in lower_type.edges]
    constant = Constant.of(Type.of(op.values(), requests), cut[1], op[u])
    changes = {child: replace(dm[child], head=w) for child in moved.values()}
    changes[w] = _in_place_of(dm[u], dm[w], constant)
    for conjunct in (u, d):
        token = replace(dm[conjunct], constant=constants[conjunct])
        changes[conjunct] = _argument(token, w, op[conjunct])
    return changes


def _cut(
    constant: Constant, source: str, near: str, far: str
) -> tuple[Constant, list[Link]] | None:
    """Split off the edge between the root and a source, calling its ends `near` and `far`."""
    cut = {edge for edge in constant.edges if source in (edge[0], edge[2])}
    name = {constant.root: near, source: far}
    if not cut or any({a, b} != name.keys() for a, _, b in cut) or source == constant.root:
        return None
    rest, edges = constant.type.without(source), constant.edges - cut
    marked = {constant.root}.union(*((a, b) for a, _, b in edges))
    # A source that was only passed up from the far end goes with it.
    rest = rest.without(*rest.origins - marked)
    return Constant(rest, edges, constant.root), [(name[a], x, name[b]) for a, x, b in cut]


def _argument(token: Token, head: int, source: str) -> Token:
    return replace(token, head=head, operation=f"APP_{source}")


def _modifier(token: Token, constant: Constant, head: int, source: str) -> Token:
    return replace(token, constant=constant, label=BLANK, head=head, operation=f"MOD_{source}")


def _in_place_of(old: Token, token: Token, constant: Constant) -> Token:
    """`token` with a new constant, and with the incoming edge of `old`."""
    return replace(token, constant=constant, head=old.head, operation=old.operation)

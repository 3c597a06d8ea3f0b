"""AM dependency trees: a constant and an incoming operation for each token."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from .constants import LEX, Constant

ART_ROOT = "ART-ROOT"
COMPONENT = "art-snt"
TOP = "art-snt1"
IGNORE = "IGNORE"
ROOT = "ROOT"
BLANK = "_"


@dataclass(frozen=True, slots=True)
class Token:
    """One row of an `.amconll` file. By default the token is ignored.

    Attributes:
        label: What stands in for `LEX`: an optional node label, `~~`, and the frame.
        head: The position of the head, counted from 1; 0 for `ROOT` and `IGNORE`.
        operation: `APP_` or `MOD_` and a source, `ROOT`, or `IGNORE`.
        anchor: The token's range in the tree's `input`.
        extra: The last column, if it is not a range.
    """

    form: str
    lemma: str = BLANK
    pos: str = BLANK
    constant: Constant | None = None
    label: str = BLANK
    head: int = 0
    operation: str = IGNORE
    anchor: tuple[int, int] | None = None
    replacement: str = BLANK
    entity: str = BLANK
    aligned: bool = True
    extra: str | None = None

    @property
    def kind(self) -> str:
        """`APP`, `MOD`, `ROOT` or `IGNORE`."""
        return self.operation.partition("_")[0]

    @property
    def source(self) -> str:
        """The source of an `APP` or `MOD` operation."""
        return self.operation.partition("_")[2]

    @property
    def is_node(self) -> bool:
        """Whether its constant has a node for the token itself."""
        return self.constant is not None and LEX in self.constant.nodes


@dataclass(frozen=True)
class Tree:
    """A sentence's derivation. Construction checks nothing; `evaluate` and `term_types` do.

    Attributes:
        tokens: The words, and last the artificial root. `tree[1]` is the first.
        input: The text that the tokens' anchors index; by default the forms joined by spaces.
        headers: Any other `#key:value` lines.
    """

    tokens: tuple[Token, ...]
    id: str = ""
    framework: str | None = None
    input: str | None = None
    headers: dict[str, str] = field(default_factory=dict, hash=False)

    @staticmethod
    def of(
        words: Iterable[Token], id: str = "", framework: str | None = None, input: str | None = None
    ) -> Tree:
        """Some words, followed by an artificial root that has no constant yet."""
        root = Token(ART_ROOT, ART_ROOT, ART_ROOT, label="$LEMMA$", operation=ROOT)
        return Tree((*words, root), id, framework, input)

    @property
    def positions(self) -> range:
        return range(1, len(self.tokens) + 1)

    @property
    def words(self) -> tuple[Token, ...]:
        """The tokens without the artificial root."""
        return self.tokens[:-1]

    def __getitem__(self, position: int) -> Token:
        return self.tokens[self.positions.index(position)]

    # Without this, `for token in tree` would fall back on `__getitem__` and start from 0.
    __iter__ = None

    def children(self, position: int, kind: str | None = None) -> list[int]:
        """The positions of a token's children: all, or those attached by `APP` or by `MOD`."""
        return [c for c in self._children.get(position, ()) if kind in (None, self[c].kind)]

    def arguments(self, position: int) -> dict[str, int]:
        """The position of the `APP` child at each source that a token fills."""
        return {self[child].source: child for child in self.children(position, "APP")}

    def with_tokens(self, changes: Mapping[int, Token]) -> Tree:
        """A copy with other tokens at some positions."""
        tokens = tuple(changes.get(i, token) for i, token in enumerate(self.tokens, 1))
        return replace(self, tokens=tokens)

    def to_svg(self) -> str:
        """The words with their types and constants, under arcs for the operations."""
        from .pictures import picture

        return picture(self).to_svg()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from .pictures import picture

        return picture(self)._repr_mimebundle_()

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for position, token in enumerate(self.tokens, 1):
            children.setdefault(token.head, []).append(position)
        return children

"""AM dependency trees in the `.amconll` files of am-parser (Lindemann et al. 2019)."""

import re
from collections.abc import Iterable, Iterator

from ..errors import FormatError, GraphError
from ..formats._entries import Block, check_size
from ..formats._input import Source, read_lines, source_name
from ..formats._output import Destination, atomic_output
from .constants import Constant
from .errors import IllTypedError
from .evaluation import term_types
from .trees import ART_ROOT, BLANK, Token, Tree

_COLUMNS = 12
_RANGE = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")
_LINE_BREAK = re.compile(r"[\r\n]")


def read_trees(source: Source, *, check: bool = True) -> Iterator[Tree]:
    """The trees in a file, plain or gzipped, each read when it is asked for.

    Args:
        check: Whether to refuse ill-typed trees, which other parsers sometimes write.

    Raises:
        FormatError: With the file and the line.
    """
    for block in scan_blocks(source):
        yield decode_tree(block, check=check)


def write_trees(trees: Iterable[Tree], path: Destination) -> None:
    """Write trees as they come. A file appears, or is replaced, only once it is complete."""
    with atomic_output(path) as file:
        file.writelines(map(format_tree, trees))


def format_tree(tree: Tree) -> str:
    """The lines of one tree, with the blank line that ends it."""
    known = {"id": f"#{tree.id}" if tree.id else None, "framework": tree.framework}
    headers = known | {"input": tree.input} | tree.headers
    # One space for each line break keeps the ranges true.
    lines = [_LINE_BREAK.sub(" ", f"#{k}:{v}") for k, v in headers.items() if v is not None]
    for position, token in enumerate(tree.tokens, 1):
        try:
            lines.append(_row(position, token))
        except GraphError as error:
            raise GraphError(f"tree {tree.id!r}, token {position}: {error}") from None
    return "\n".join(lines) + "\n\n"


def scan_blocks(source: Source) -> Iterator[Block]:
    """The lines of each sentence. A header or position 1 starts one; blank lines do not count."""
    block, has_rows = Block(source_name(source)), False
    for number, line in read_lines(source):
        is_header = line.lstrip().startswith("#")
        if line.strip() and (":" in line or not is_header):
            if has_rows and (is_header or line.partition("\t")[0].strip() == "1"):
                yield block
                block = Block(block.path)
            block.add(number, line.lstrip())
            has_rows = not is_header
    if block.lines:
        yield block


def decode_tree(block: Block, *, check: bool = True) -> Tree:
    headers: dict[str, str] = {}
    tokens: list[Token] = []
    for number, line in zip(block.numbers, block.lines, strict=True):
        try:
            if line.startswith("#"):
                key, _, value = line[1:].partition(":")
                headers[key.strip()] = value if key == "input" else value.strip()
            else:
                tokens.append(_token(line, len(tokens) + 1, headers.get("input")))
                check_size(len(tokens))
        except (GraphError, FormatError) as error:
            raise FormatError(f"{error}; correct this row", block.path, number) from None
    if not tokens or tokens[-1].form != ART_ROOT:
        cure = "add that row, or check that the file is complete"
        raise FormatError(f"the sentence does not end in {ART_ROOT}; {cure}", block.path, number)
    tree_id = headers.pop("id", "").removeprefix("#")
    framework, text = headers.pop("framework", None), headers.pop("input", None)
    tree = Tree(tuple(tokens), tree_id, framework, text, headers)
    try:
        if check:
            term_types(tree)
    except IllTypedError as error:
        number = block.numbers[error.position - len(tokens) - 1]
        raise FormatError(f"{error}; correct or remove this tree", block.path, number) from None
    return tree


def _token(line: str, position: int, text: str | None) -> Token:
    cells = [cell.strip(" ") for cell in line.strip().split("\t")]
    if len(cells) not in (_COLUMNS, _COLUMNS + 1):
        raise FormatError(f"expected 12 or 13 columns between tabs, found {len(cells)}")
    index, form, replacement, lemma, pos, entity, graph, label, type_, head, operation = cells[:11]
    aligned, extra = cells[11].lower(), cells[12] if len(cells) > _COLUMNS else None
    if index != str(position):
        raise FormatError(f"the position is {index!r} where {position} is due")
    if not re.fullmatch("[0-9]{1,9}", head):
        raise FormatError(f"the head is {head!r}, not a position")
    if aligned not in ("true", "false"):
        raise FormatError(f"column 12 is {cells[11]!r}, not true or false")
    anchor = None
    if span := _RANGE.fullmatch(extra or ""):
        anchor, extra = (int(span[1]), int(span[2])), None
        if anchor[0] > anchor[1]:
            raise FormatError(f"the range {span[0]} is reversed")
        if text is not None and anchor[1] > len(text):
            raise FormatError(f"the range {span[0]} ends after #input does")
    return Token(
        form=form,
        lemma=lemma,
        pos=pos,
        constant=None if graph == BLANK else Constant.parse(graph, type_),
        label=label,
        head=int(head),
        operation=operation,
        anchor=anchor,
        replacement=replacement,
        entity=entity,
        aligned=aligned == "true",
        extra=extra,
    )


def _row(position: int, token: Token) -> str:
    graph, type_ = (token.constant, token.constant.type) if token.constant else (BLANK, BLANK)
    cells = [position, token.form, token.replacement, token.lemma, token.pos, token.entity, graph]
    cells += [token.label, type_, token.head, token.operation, str(token.aligned).lower()]
    if last := "{}:{}".format(*token.anchor) if token.anchor else token.extra:
        cells.append(last)
    row = "\t".join(map(str, cells))
    if row.count("\t") >= len(cells) or _LINE_BREAK.search(row):
        raise GraphError("an .amconll column cannot hold a tab or a line break")
    return row

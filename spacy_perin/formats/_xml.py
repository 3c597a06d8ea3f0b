"""XML elements that know their line. There is no document type, and so no entity to expand."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NoReturn
from xml.etree.ElementTree import Element
from xml.parsers import expat

from ..errors import FormatError
from ..graph import MAX_NESTING, MAX_NODES
from ._input import Source, read_lines, source_name

_MAX_ELEMENTS = 10 * MAX_NODES
_MAX_MARKUP = 1_000_000
_SHORT_MARKUP = 4096


class Located(Element):
    line = 0


def line_of(element: Element) -> int | None:
    return element.line if isinstance(element, Located) else None


def elements(source: Source, tag: str) -> Iterator[Element]:
    """Each element with this tag, as soon as it is complete. Namespaces are dropped.

    Raises:
        FormatError: If the XML is broken, is over a limit, or has no such element and others.
    """
    builder = _Builder(source_name(source), tag)
    parser = expat.ParserCreate("utf-8", namespace_separator="}")
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.text
    parser.StartDoctypeDeclHandler = lambda *_: builder.refuse("remove the DOCTYPE declaration")
    held, fed, unfinished = bytearray(), 0, 0
    try:
        for number, line in dropwhile(lambda pair: not pair[1].strip(), read_lines(source)):
            builder.line = number
            held += line.encode() + b"\n"
            # Expat reads an unfinished tag or comment from its start whenever it is fed.
            if unfinished > max(len(held), _SHORT_MARKUP):
                continue
            parser.Parse(held)
            fed += len(held)
            held, unfinished = bytearray(), fed - max(parser.CurrentByteIndex, 0)
            if unfinished > _MAX_MARKUP:
                builder.refuse(f"a tag or comment is over {_MAX_MARKUP:,} bytes long; close it")
            yield from builder.take()
        parser.Parse(held, True)
    except expat.ExpatError as error:
        builder.refuse(f"invalid XML ({expat.ErrorString(error.code)}); correct the file")
    yield from builder.take()


class _Builder:
    def __init__(self, path: str, tag: str) -> None:
        self.line = 1
        self._path, self._tag = path, tag
        self._open: list[tuple[Element, list[str]]] = []
        self._complete: list[Element] = []
        self._size = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        element = Located(tag.rpartition("}")[2], attributes)
        element.line = self.line
        self._open.append((element, []))
        self._size += 1
        if len(self._open) > MAX_NESTING:
            self.refuse(f"the XML is nested deeper than the limit of {MAX_NESTING:,}; flatten it")
        if self._size > _MAX_ELEMENTS:
            self.refuse(f"the XML is over the limit of {_MAX_ELEMENTS:,} elements; split it")

    def text(self, text: str) -> None:
        if len(self._open) > 1:
            self._open[-1][1].append(text)

    def end(self, _: str) -> None:
        element, texts = self._open.pop()
        element.text = "".join(texts).strip()
        if element.tag == self._tag:
            self._complete.append(element)
            self._size = 0
        elif self._open:
            self._open[-1][0].append(element)
        elif len(element):
            self.refuse(f"expected <{self._tag}>, not <{element.tag}>; check the format's name")

    def take(self) -> list[Element]:
        complete, self._complete = self._complete, []
        return complete

    def refuse(self, message: str) -> NoReturn:
        raise FormatError(message, self._path, self.line) from None

"""The page around pictures. It has no script, and loads nothing."""

from collections.abc import Iterable, Iterator
from html import escape

from ._scene import FAINT, FONT, INK, printable

_HEAD = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Meaning graphs</title>
<style>
body {{ font: 16px/1.45 {FONT}; color: {INK}; background: #fff; margin: 1.5rem }}
h1 {{ font-size: 1.3rem }}
figure {{ margin: 1rem 0; padding-top: .5rem; border-top: 1px solid #e2e8f0; overflow-x: auto }}
form {{ display: flex; flex-wrap: wrap; gap: .5rem; max-width: 60rem }}
input, select, button {{ font: inherit; padding: .4rem .7rem }}
input {{ flex: 1 1 16rem }}
table {{ border-collapse: collapse; margin-bottom: 1rem }}
th, td {{ text-align: left; vertical-align: top; padding: .3rem 1.2rem .3rem 0 }}
tr + tr {{ border-top: 1px solid #e2e8f0 }}
small, summary {{ color: {FAINT} }}
pre {{ white-space: pre-wrap; overflow-wrap: anywhere }}
[role=alert] {{ color: #b42318 }}
</style>
</head>
<body>
"""


def page(body: Iterable[str]) -> Iterator[str]:
    """The pieces of a whole document, from pieces of markup."""
    yield _HEAD
    yield from body
    yield "</body>\n</html>\n"


def figure(svg: str) -> str:
    return f"<figure>{svg}</figure>\n"


def text(content: str) -> str:
    """Markup that shows `content` as it is, in an element or an attribute."""
    return escape(printable(content))

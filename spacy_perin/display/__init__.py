"""Pictures of graphs: SVG, HTML, DOT, and a page in which to try a parser."""

from ._documents import FORMATS, for_notebook, render, to_dot, to_svg
from ._server import make_server

__all__ = ["FORMATS", "for_notebook", "make_server", "render", "to_dot", "to_svg"]

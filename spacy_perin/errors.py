"""The package's exceptions. Catching `PerinError` catches every mistake it can name."""

import os

__all__ = ["FormatError", "GraphError", "PerinError", "PipelineError"]


class PerinError(Exception):
    """Base class of the errors raised by this package."""


class FormatError(PerinError, ValueError):
    """A file cannot be read or written. Prints as one line: `file:line: cause and cure`."""

    def __init__(
        self, message: str, path: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.message = message
        self.path = None if path is None else os.fspath(path)
        self.line = line
        # Pickle rebuilds an exception from its `args`.
        super().__init__(message, self.path, line)

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return " ".join((f"{place}: {self.message}" if place else self.message).splitlines())


class GraphError(PerinError, ValueError):
    """A graph is malformed, or graphs that should belong together do not."""


class PipelineError(PerinError, ValueError):
    """A pipeline component is configured or used in a way that cannot work."""

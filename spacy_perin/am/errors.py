"""What can go wrong between graphs and AM dependency trees."""

from ..errors import GraphError


class AlgebraError(GraphError):
    """A type or a constant is malformed."""


class IllTypedError(AlgebraError):
    """A tree does not evaluate. `position` counts tokens from 1."""

    def __init__(self, position: int, form: str, cause: str) -> None:
        self.position = position
        self.form = form
        self.cause = cause
        super().__init__(position, form, cause)

    def __str__(self) -> str:
        return f"token {self.position} ({self.form!r}): {self.cause}"


class DecompositionError(GraphError):
    """No tree was found for a graph. `reason` is one of a few fixed phrases, fit for counting."""

    def __init__(self, graph_id: str, reason: str) -> None:
        self.graph_id = graph_id
        self.reason = reason
        super().__init__(graph_id, reason)

    def __str__(self) -> str:
        return f"graph {self.graph_id!r} does not decompose: {self.reason}"

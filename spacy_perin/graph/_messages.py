"""Error messages quote their input, which can be of any length."""

_KEPT_AT_EACH_END = 200


def abridged(message: str) -> str:
    """One line that has the beginning, with the cause, and the end, with the cure."""
    if len(message) > 2 * _KEPT_AT_EACH_END:
        message = f"{message[:_KEPT_AT_EACH_END]}...{message[-_KEPT_AT_EACH_END:]}"
    return " ".join(message.splitlines())

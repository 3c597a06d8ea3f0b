"""What a source or destination is called, and whether it is a file on disk at all."""

import os

_STANDARD_STREAMS = ("-", "/dev/stdin", "/dev/stdout", "/dev/stderr")
_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")


def name_of(file: object) -> str:
    """The name to show in a message."""
    name = file if isinstance(file, (str, os.PathLike)) else getattr(file, "name", None)
    return os.fsdecode(name) if isinstance(name, (str, os.PathLike)) else "<stream>"


def is_stream(file: object) -> bool:
    """Whether this is an open file, a pipe or a device, which a rename must not replace."""
    if not isinstance(file, (str, os.PathLike)):
        return True
    path = os.fspath(file)
    # Names count as well as file types: a redirected /dev/stdout looks like an ordinary file.
    if path in _STANDARD_STREAMS or os.path.dirname(path) in _DESCRIPTOR_FOLDERS:
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))

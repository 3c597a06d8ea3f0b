"""From the publisher's files to one MRP file, and from that to three splits."""

import glob
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date
from pathlib import Path

from spacy_perin import formats
from spacy_perin.cli.convert import print_losses
from spacy_perin.errors import FormatError, PerinError
from spacy_perin.graph import Graph

from . import assets
from .banks import SPLITS, Bank, Part
from .options import Options
from .texts import RunningText

_FILE_NAMES = {
    "mrp": r".*\.(mrp|jsonl)",
    "penman": r".*\.(txt|amr|penman)",
    "camr": r".*\.(txt|camr)",
    "pmb": r".*\.(txt|clf)",
    "pml": r".*\.t",
    "sdp": r".*\.sdp",
    "tsdb": "relations",
    "ucca": r".*\.xml",
}
_SPLIT_NAMES = {"train": "train|training", "dev": "dev|dtest|validation", "test": "test|etest"}
_REPLACE = "replace it, or keep what can be read with --vars.skip_broken true"


def convert(bank: Bank, options: Options) -> None:
    """Write all.mrp.gz, in which each graph names its `split`."""
    if options.source:
        graphs = _own_graphs(bank, options.source, options)
    elif bank.parts:
        assets.check(bank, options.data)
        files = [_files_of(part, options.data) for part in bank.parts]
        pairs = zip(bank.parts, files, strict=True)
        graphs = (graph for pair in pairs for graph in _published_graphs(bank, *pair, options))
    else:
        raise PerinError(f"{bank.name} has no files of its own; name yours with --vars.source")
    target = options.file(bank, "all")
    target.parent.mkdir(parents=True, exist_ok=True)
    print_losses(formats.write(graphs, target))


def split(bank: Bank, options: Options) -> None:
    """Write the splits. A missing dev or test set gets every tenth training graph.

    Training sentences that recur in dev or test are left out.
    """
    source = options.file(bank, "all")
    if not source.exists():
        raise PerinError(f"{source} is missing; run `convert` first")
    published = {graph.extra["split"] for graph in formats.read(source)}
    taken = {place: name for place, name in ((8, "dev"), (9, "test")) if name not in published}

    def assigned() -> Iterator[tuple[str, Graph]]:
        place = 0
        for graph in formats.read(source):
            if (name := graph.extra.pop("split")) == "train":
                name, place = taken.get(place % 10, name), place + 1
            yield name, graph

    held_out = {letters(graph) for name, graph in assigned() if name != "train"}
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        files = {
            it: stack.enter_context(formats.atomic_output(options.file(bank, it))) for it in SPLITS
        }
        for name, graph in assigned():
            if name == "train" and letters(graph) in held_out:
                counts["left out of train as repeats of dev or test"] += 1
            else:
                formats.write([graph], files[name], "mrp")
                counts[name] += 1
        if empty := [name for name in SPLITS if not counts[name]]:
            raise PerinError(f"{source} leaves no graph for {empty[0]}; convert more graphs")
    names = dict.fromkeys([*SPLITS, *counts])
    print(", ".join(f"{counts[name]:,} {name}" for name in names), file=sys.stderr)


def letters(graph: Graph) -> str:
    text = (graph.input or "").casefold()
    return "".join(filter(str.isalnum, text)) or text


def _files_of(part: Part, data: Path) -> list[Path]:
    files = [data / name for name in sorted(glob.glob(part.pattern, root_dir=data))]
    if not files:
        raise PerinError(
            f"{data / part.pattern} is missing; restore it, or name a file with --vars.source"
        )
    return files


def _published_graphs(
    bank: Bank, part: Part, files: list[Path], options: Options
) -> Iterator[Graph]:
    split_of = _splitter(part, options.data)
    text = part.spacing and RunningText(" ".join(_lines(options.data / part.spacing)))
    counts: Counter[str | None] = Counter()
    for file in files:
        for graph in _read(bank, file, bank.format, None, part.flawed or options.skip_broken):
            counts[name := split_of(graph)] += 1
            if name:
                graph.extra["split"] = name
                if text:
                    text.respace(graph)
                yield graph
            else:
                formats.lose("graphs in no published split")
    if counts.total() < part.least and not options.skip_broken:
        raise PerinError(
            f"{options.data / part.pattern} is damaged: it has {counts.total():,} graphs, "
            f"not {part.least:,} or more; {_REPLACE}"
        )
    for name, path in part.lists.items():
        if not counts[name]:
            raise PerinError(f"{options.data / path} lists none of the passages; replace it")


def _splitter(part: Part, data: Path) -> Callable[[Graph], str | None]:
    if not isinstance(rule := part.split, Mapping):
        return rule if callable(rule) else lambda _: rule
    listed: dict[str, str] = {}
    for name, path in rule.items():
        ids = re.findall(r"\d+(?:-\d+)?", " ".join(_lines(data / path)))
        listed |= {id.lstrip("0"): name for id in ids}

    def split_of(graph: Graph) -> str | None:
        # A sentence's id is its passage's, and then a hyphen and a number, or three digits.
        id = str(graph.id).lstrip("0")
        return listed.get(id) or listed.get(id.partition("-")[0] if "-" in id else id[:-3])

    return split_of


def _lines(path: Path) -> Iterator[str]:
    return (line for _, line in formats.read_lines(path))


def _own_graphs(bank: Bank, source: Path, options: Options) -> Iterator[Graph]:
    """If some path within `source` says "train", the paths name the splits."""
    source.stat()
    files = [source]
    if source.is_dir():
        pattern = re.compile(rf"{_FILE_NAMES[bank.format]}(\.gz)?")
        files = sorted(file for file in source.rglob("*") if pattern.fullmatch(file.name))
    names = [_split_named(file.relative_to(source)) for file in files]
    count = 0
    for file, name in zip(files, names, strict=True):
        path = file.parent if file.name == "relations" else file
        format = formats.format_of(path) or bank.format
        for graph in _read(bank, path, format, options.text, options.skip_broken):
            graph.extra["split"] = name if name and "train" in names else "train"
            count += 1
            yield graph
    if not count:
        raise PerinError(f"{source} has no {bank.format} graphs; check --vars.source")


def _split_named(path: Path) -> str | None:
    for word in reversed(re.findall("[a-z]+", str(path).lower())):
        for name, pattern in _SPLIT_NAMES.items():
            if re.fullmatch(pattern, word):
                return name
    return None


def _read(
    bank: Bank, path: Path, format: str, text: Path | None, skip_broken: bool
) -> Iterator[Graph]:
    """The graphs that a parser can learn from."""
    # Readers stamp graphs with today's date, which would make unchanged data look new to `train`.
    time = date.fromtimestamp(path.stat().st_mtime).isoformat()
    entries = formats.scan(path, format, text=text, framework=bank.framework)
    for file, line, graph in entries:
        if isinstance(graph, FormatError):
            if not skip_broken:
                raise PerinError(f"{graph} (if the file is damaged, {_REPLACE})")
            print(f"skipped: {graph}", file=sys.stderr)
            formats.lose("broken graphs")
        elif graph.input is None:
            raise FormatError(f"graph {graph.id!r} has no text; give --vars.text", file, line)
        elif graph.problems():
            formats.lose("malformed graphs")
        elif bank.clean and not bank.clean(graph):
            formats.lose("graphs with formulae or other opaque markup")
        else:
            if format != "mrp":
                graph.extra["time"] = time
            if bank.language and "language" not in graph.extra:
                graph.extra["language"] = bank.language
            yield graph

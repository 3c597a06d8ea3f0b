"""Feed each reader damaged files. It must give graphs or its own error, quickly, in little memory.

Usage: python tests/formats/fuzz_readers.py [READER ...] [--seconds 120] [--seed 0]

A seed fixes the order of the cases. A damaged file that gives a new kind of result is kept and
damaged further. What is read is also written in some format, which may only raise `PerinError`.
"""

import argparse
import gzip
import io
import json
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import cache
from itertools import count
from pathlib import Path

from native_samples import SAMPLES, SDP

from spacy_perin import FormatError, Graph, PatternError, PerinError, am, read, write
from spacy_perin.cli.search import make_matcher

MEMORY_CAP = 1 << 30
SECONDS_A_CASE = 3

MRP = """\
{"id": "owl", "flavor": 1, "framework": "eds", "input": "Owls hoot.", "tops": [1], "nodes": [\
{"id": 0, "label": "owl", "properties": ["NUM"], "values": ["pl"], "anchors": [\
{"from": 0, "to": 4}]}, {"id": 1, "label": "hoot", "x": [null, 1.5]}], "edges": [{"source": 1, \
"target": 0, "label": "A-of", "normal": "A", "attributes": ["remote"], "values": [true]}]}
"""
AMCONLL = """\
#id:#7
#framework:dm
#input:Owls try hooting
1|Owls|_|owl|NNS|O|(x<root> / --LEX--)|~~n:x|()|2|APP_s|true|0:4
2|try|_|try|VBP|O|(x<root> / --LEX-- :ARG1 (y<s>) :ARG2 (z<o>))|~~v|(o(s))|4|APP_art-snt1|true|5:8
3|hooting|_|hoot|VBG|O|(x<root> / --LEX-- :ARG1 (y<s>))|$LEMMA$|(s())|2|APP_o|true|9:16
4|ART-ROOT|_|ART-ROOT|ART-ROOT|_|(x<root> / --LEX-- :art-snt1 (y<art-snt1>))|$LEMMA$|(art-snt1())|0|ROOT|true
""".replace("|", "\t")  # noqa: E501
PATTERN = '(v / hoot|*_v_* :NUM "pl" :A (o / "owl" :*-of v) :A-of (x))'
STEPS = """[{"RIGHT_ID": "v", "RIGHT_ATTRS": {"LABEL": {"REGEX": "h.{1,3}t", "NOT_IN": ["a"]},
"SCORE": {">": 0.5}, "PROPERTIES": {"NUM": "pl"}}}, {"LEFT_ID": "v", "REL_OP": ">>",
"ROLE": ["A"], "RIGHT_ID": "o", "RIGHT_ATTRS": {"LEMMA": "owl", "NEGATED": false}}]"""

FILES = SAMPLES | {
    "mrp": {"a.mrp": MRP},
    "amconll": {"a.amconll": AMCONLL},
    "docbin": {"a.json": ""},  # What a Doc stores is damaged, since a checksum guards the rest.
    "texts": {"a.sdp": SDP, "a.txt": "other\tHm\nowl\t“Owls  don't swim”\n"},
    "pattern": {"a.pattern": PATTERN, "b.json": STEPS},
}
STRAYS = [*'"\\()[]{}<>:/#%~@_-+*|&,\t\n\r \x00\x85\u2028²猫', "", "-1", "0", "9" * 12, "9" * 5000]
STRAYS += ["null", "true", "[]", "{}", "1e999", "\\ud800", "%ED%A0%80", "&#0;", "x1_9", "-of"]
STRAYS += ['\n# ::mrp {"input": 1}\n', "\n# ::part 2\n", '<extra mrp="[]" anchor="9:1"/>', "()"]
WRITERS = ["mrp", "penman", "camr", "sdp", "ucca", "eds", "amconll"]


def damage(text, rng):
    """Replace, repeat or cut off some words, marks or lines."""
    pieces = text.splitlines(True) if rng.random() < 0.15 else re.findall(r"(?s)\w+|.", text)
    if rng.random() < 0.3:
        pieces = re.findall(r'(?s)"[^"]*"|<[^<>]*>|\w+|.', text)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.randrange(len(pieces) + 1)
        end = at + rng.choice([0, 1, 1, 1, 2, 5])
        new = rng.choice(rng.choice([STRAYS, pieces or STRAYS]))
        if rng.random() < 0.03:
            new = (new + "".join(pieces[at:end]))[:100] * rng.choice([2, 30, 1100, 10_000])
        pieces[at:end] = [new]
    return "".join(pieces[: rng.randrange(len(pieces)) if rng.random() < 0.03 else None])


def encode(text, rng):
    data = text.encode()
    if rng.random() < 0.03:
        data = gzip.compress(data, mtime=0) if rng.random() < 0.5 else data
        at = rng.randrange(len(data) + 1)
        data = data[:at] + rng.randbytes(1) + data[at + 1 :]
    return data


@cache
def owl_doc():
    import spacy

    doc = spacy.blank("en")("Owls hoot.")
    doc._.graph = Graph.from_mrp(json.loads(MRP))
    return doc


def read_docbin(path):
    from spacy.tokens import DocBin

    doc = owl_doc().copy()
    doc.user_data = dict.fromkeys(doc.user_data, path.read_text("utf-8", "replace"))
    return read(io.BytesIO(DocBin(store_user_data=True, docs=[doc]).to_bytes()), "docbin")


def outcome(reader, path, changed, rng):
    """A short description of what the reader did, if that was allowed."""
    try:
        if reader == "pattern":
            return f"read {len(make_matcher(str(changed))(Graph.from_mrp(json.loads(MRP))))}"
        if reader == "docbin":
            graphs = list(read_docbin(path))
        elif reader == "texts":
            graphs = list(read(path, text=path.with_suffix(".txt")))
        else:
            graphs = list(read(path, reader))
        if reader == "amconll":
            list(am.read_trees(path, check=False))
    except (FormatError, PatternError) as error:
        assert "\n" not in str(error) and len(str(error)) < 1000, "not one short line"
        assert getattr(error, "path", True), "no file named"
        message = getattr(error, "message", str(error))
        return "refused " + " ".join(re.findall(r"\b[a-z]{2,12}\b", message)[:4])
    assert all(Graph.from_mrp(graph.to_mrp()) == graph for graph in graphs)
    try:
        write(graphs[:3], io.BytesIO(), rng.choice(WRITERS))
    except PerinError:
        return "read, but not written"
    return f"read {[(len(graph.nodes), len(graph.edges)) for graph in graphs[:2]]}"


def cases(reader, seed, folder):
    """For ever: the damaged text, and a function that saves and tries it."""
    pool, seen = [FILES[reader]], set()
    if reader == "docbin":
        pool = [{"a.json": next(iter(owl_doc().user_data.values()))}]
    path = folder / next(iter(pool[0])).partition("/")[0]
    for number in count():
        rng = random.Random(f"{seed} {number}")
        files = dict(rng.choice(pool) if rng.random() < 0.6 else pool[0])
        changed = rng.choice(list(files))
        files[changed] = damage(files[changed], rng)

        def attempt(files=files, changed=changed, rng=rng):
            for name, text in files.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(encode(text, rng))
            result = outcome(reader, path, folder / changed, rng)
            if result not in seen and len(files[changed]) < 4000:
                seen.add(result)
                pool.extend([files] * (3 if result.startswith("read") else 1))
            return result.split()[0].rstrip(",")

        yield files[changed], attempt


def cap_memory():
    """Allow `MEMORY_CAP` more address space than the process has now. Linux only."""
    import resource

    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + MEMORY_CAP, resource.RLIM_INFINITY))


class TooSlow(BaseException):
    pass


def too_slow(*_):
    raise TooSlow


def fuzz(reader, seed, seconds, folder):
    """Print each kind of fault once, and a summary. Returns the number of faults."""
    counts, kinds = Counter(), set()
    end = time.process_time() + seconds
    for number, (text, attempt) in enumerate(cases(reader, seed, folder)):
        if time.process_time() > end:
            break
        signal.setitimer(signal.ITIMER_PROF, SECONDS_A_CASE)
        try:
            counts[attempt()] += 1
        except (Exception, TooSlow) as error:
            counts["faults"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            if (kind := (type(error), *[it[:2] for it in frames[:6]])) not in kinds:
                kinds.add(kind)
                places = [f"{Path(it.filename).name}:{it.lineno}" for it in frames[-6:]]
                shown = re.sub(r"(?s)(.{1,100}?)\1{9,}", r"\1\1...", text[:9000])
                print(f"{reader}, case {number}: {error!r:.200} at {places}\n  {shown!r:.900}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{reader}: {counts.total():,} cases, {dict(counts)}", flush=True)
    return counts["faults"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("readers", nargs="*", default=FILES, help=", ".join(FILES))
    parser.add_argument("--seconds", type=float, default=120, help="CPU time for each reader")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    signal.signal(signal.SIGPROF, too_slow)
    faults = 0
    if "docbin" in arguments.readers:
        owl_doc()  # spaCy loads before memory is capped.
    cap_memory()
    for reader in arguments.readers:
        with tempfile.TemporaryDirectory() as folder:
            faults += fuzz(reader, arguments.seed, arguments.seconds, Path(folder))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

"""`parse-corpus` against `parse`, with real Ray workers on loopback."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import spacy
from typer.testing import CliRunner

from spacy_perin import FormatError, PipelineError
from spacy_perin.cli import app
from spacy_perin.pipeline import ray_pool
from spacy_perin.pipeline.shards import parse_corpus
from spacy_perin.pipeline.streams import Parser, Splitter

ray = pytest.importorskip("ray")
psutil = pytest.importorskip("psutil")  # Ray brings its own copy.

TEXT = "".join(f"Anna saw {n} cafés.  The dog\nbarked.\n\nA title\n\n" for n in range(10))
SHARD_SIZE = 8


@pytest.fixture(scope="module", autouse=True)
def _private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))  # for Ray's access token
        # Given an address, Ray would otherwise look for this machine's public one.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_worker_niceness", "0")  # On a busy machine they would hardly run.
        yield


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The bundled model in float32, so that other batches give the same graphs."""
    folder = tmp_path_factory.mktemp("model")
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_graph", config={"precision": "float32"})
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def sources(tmp_path_factory, gold_file):
    path = tmp_path_factory.mktemp("corpus") / "text.txt"
    path.write_text(TEXT, "utf-8")
    return [path, gold_file]


def parse(*arguments):
    result = CliRunner().invoke(app, ["parse", *map(str, arguments)], catch_exceptions=False)
    return result.stdout


def command(sources, folder, model, *options):
    arguments = [*sources, "-o", folder, "--model", model, "--shard-size", SHARD_SIZE, *options]
    return [sys.executable, "-m", "spacy_perin", "parse-corpus", *map(str, arguments)]


def records(text):
    """Without the date, which changes at midnight."""
    return [json.loads(line) | {"time": None} for line in text.splitlines()]


def joined(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.glob("part-*")))


def kill_a_writing_worker(driver):
    """Kills one of the driver's workers, which is stopped first to be sure that it is mid-shard."""

    def is_writing(process):
        return any(file.path.endswith(".partial") for file in process.open_files())

    deadline = time.monotonic() + 300
    while driver.poll() is None and time.monotonic() < deadline:
        for child in psutil.Process(driver.pid).children(recursive=True):
            with suppress(psutil.Error):
                if "MapWorker" in " ".join(child.cmdline()[:1]) and is_writing(child):
                    child.suspend()
                    if is_writing(child):
                        return child.kill()
                    child.resume()
        time.sleep(0.05)
    pytest.fail("no worker was seen writing")


@pytest.fixture(scope="module")
def finished(sources, model, tmp_path_factory):
    """The folder of a run with two workers, one of which was killed."""
    folder = tmp_path_factory.mktemp("graphs")
    with subprocess.Popen(command(sources, folder, model, "--workers", 2)) as driver:
        try:
            kill_a_writing_worker(driver)
            assert driver.wait(300) == 0
        finally:
            driver.terminate()
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "graphs")


def test_the_shards_equal_parse_although_a_worker_was_killed(finished, sources, model):
    expected = records("".join(parse(source, "--model", model) for source in sources))
    assert records(joined(finished)) == expected
    shards = [f"part-{n:08}.mrp" for n in range(len(expected[::SHARD_SIZE]))]
    assert sorted(os.listdir(finished)) == ["manifest.json", *shards]


def test_a_rerun_on_a_cluster_writes_only_the_missing_shard(folder, finished, sources, model):
    (folder / "part-00000001.mrp").unlink()
    kept = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    (folder / ".unparsed-0").mkdir()
    with ray_pool.connection(cpus=2):
        address = ray.get_runtime_context().gcs_address
        assert address.startswith(("127.0.0.1:", "[::1]:"))
        # With usage reports off, Ray's API server would still ask cloud metadata addresses.
        lines = [" ".join(child.cmdline()) for child in psutil.Process().children()]
        assert not any("--modules-to-load" in line for line in lines)
        line = command(sources, folder, model, "--address", address)
        subprocess.run(line, check=True, timeout=300)
    assert records(joined(folder)) == records(joined(finished))
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert sorted(os.listdir(folder)) == sorted(os.listdir(finished))


def test_lines_with_scores_in_compressed_shards(sources, model, tmp_path, monkeypatch):
    monkeypatch.setattr(ray_pool, "run", lambda task, items, **_: map(task, items))
    parse_corpus(sources[0], tmp_path, model=model, lines=True, scores=True, gzip=True)
    expected = parse(sources[0], "--model", model, "--lines", "--scores")
    assert records(gzip.decompress(joined(tmp_path))) == records(expected)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"lines": True}, "input"),
        ({"model": "eds"}, "model"),
        ({"format": "penman"}, "suffix"),
        ({"scores": True}, "scores"),
        ({"shard_size": 3}, "shard size"),
    ],
)
def test_another_run_is_refused(change, named, folder, finished, sources, model):
    with pytest.raises(FormatError, match=f"differs in its {named};"):
        parse_corpus(sources, folder, **{"model": model, "shard_size": SHARD_SIZE} | change)
    assert sorted(os.listdir(folder)) == sorted(os.listdir(finished))


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format_version": 2}', "upgrade"), ("[]", "not a manifest"), (None, "no manifest")],
)
def test_shards_of_unknown_origin_are_refused(text, message, folder, sources):
    (folder / "manifest.json").unlink()
    if text:
        (folder / "manifest.json").write_text(text)
    with pytest.raises(FormatError, match=message):
        parse_corpus(sources, folder)


@pytest.mark.parametrize(("name", "data"), [("a.txt", b"Hi.\n\xff\n"), ("a.mrp", b"\n{\n")])
def test_bad_input_gives_the_error_of_parse(name, data, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(FormatError, match=f"{name}:2: ") as expected:
        parse(tmp_path / name)
    with pytest.raises(FormatError) as found:
        parse_corpus(tmp_path / name, tmp_path / "graphs")
    assert str(found.value) == str(expected.value)
    assert not os.listdir(tmp_path / "graphs")


def test_missing_ray_names_the_extra(sources, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray.data", None)
    with pytest.raises(PipelineError, match=r"spacy-perin\[ray\]"):
        parse_corpus(sources, tmp_path)


def test_the_split_follows_the_pipeline_and_numbers_run_on(tmp_path):
    (tmp_path / "a.txt").write_text("It rained; we left. So it goes")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("semantic_graph")
    parsed, split = (
        [(graph.id, graph.input) for graph in kind(nlp).files([str(tmp_path / "a.txt")] * 2)]
        for kind in (Parser, Splitter)
    )
    assert (
        parsed == split == list(zip("1234", ["It rained;", "we left. So it goes"] * 2, strict=True))
    )

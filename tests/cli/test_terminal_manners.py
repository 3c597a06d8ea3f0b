"""Help, progress, closed pipes and Ctrl-C, in real processes."""

import io
import os
import select
import signal
import subprocess
import sys
import time

import pytest
import typer
from typer.testing import CliRunner

from spacy_perin import __version__
from spacy_perin.cli import app

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

# A shell's background jobs inherit a SIGINT that is ignored.
MAIN = """
import signal, spacy_perin.cli
signal.signal(signal.SIGINT, signal.default_int_handler)
spacy_perin.cli.main()
"""


def start(line, **streams):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    return subprocess.Popen([sys.executable, "-c", MAIN, *line.split()], **streams)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(autouse=True)
def graphs(gold_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.mrp").write_bytes(gold_file.read_bytes())
    return gold_file.read_bytes()


def test_each_command_has_an_example_of_itself():
    commands = [("spacy-perin", typer.main.get_command(app))]
    for name, command in commands:
        if hasattr(command, "commands"):
            commands += [(f"{name} {key}", it) for key, it in command.commands.items()]
        else:
            assert name in command.help.partition("Example")[2]
    assert len(commands) > 10


def test_help_is_whole_and_the_version_is_shown():
    summary, search, version = (
        CliRunner().invoke(app, line).stdout for line in ("--help", "search --help", "--version")
    )
    assert "..." not in summary.partition("Commands:")[2]
    assert ":ARG2 (goods))' news.txt\n" in search
    assert version == f"spacy-perin {__version__}\n"


@pytest.mark.parametrize(
    "line",
    [
        "convert gold.mrp - --to penman",
        "inspect gold.mrp",
        "score gold.mrp gold.mrp",
        "search (node) gold.mrp",
        "render gold.mrp",
    ],
)
def test_a_closed_pipe_ends_a_command_quietly(line):
    unread, pipe = os.pipe()
    os.close(unread)
    with start(line, stdout=pipe) as process:
        os.close(pipe)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("line", ["convert - out --to mrp", "render -o out --to html"])
def test_an_interruption_leaves_the_earlier_file_and_no_traceback(line, stop, graphs, tmp_path):
    (tmp_path / "out").write_text("earlier")
    with start(line) as process:
        process.stdin.write(graphs * (2 + io.DEFAULT_BUFFER_SIZE // len(graphs)))
        process.stdin.flush()
        wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob(".*.partial")))
        process.send_signal(stop)
        assert (process.wait(60), process.stderr.read().strip()) == (128 + stop, b"")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gold.mrp", "out"]
    assert (tmp_path / "out").read_text() == "earlier"


def test_long_work_shows_progress_on_a_terminal(graphs):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with start("convert - out.mrp", stderr=terminal) as process:

        def shows_something():
            process.stdin.write(graphs)
            process.stdin.flush()
            return select.select([screen], [], [], 0)[0]

        wait_until(shows_something)
        assert b" graphs [" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)

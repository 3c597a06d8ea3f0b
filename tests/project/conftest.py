import importlib
from pathlib import Path

import pytest
from weasel.cli.run import project_run

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A fresh copy of the project, as the working directory."""
    folder = tmp_path / "my project"
    folder.mkdir()
    (folder / "project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    for name in ("configs", "scripts"):
        (folder / name).symlink_to(ROOT / name)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def script(monkeypatch):
    """Imports a module of scripts/project."""
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: importlib.import_module(f"scripts.project.{name}")


@pytest.fixture
def run(project, script, monkeypatch):
    """`spacy project run`, with each command that it resolves run in this process."""

    def run_here(command, **_):
        assert command[1:3] == ["-m", "scripts.project"]
        script("__main__").main(command[3:])

    monkeypatch.setattr(importlib.import_module("weasel.cli.run"), "run_command", run_here)

    def run(*names, **variables):
        overrides = {f"vars.{name}": str(value) for name, value in variables.items()}
        for name in names:
            project_run(project, name, overrides=overrides)

    return run

import json
import subprocess
import sys

import pytest

import spacy_perin
from spacy_perin.cli import main
from spacy_perin.pipeline import streams

TEXT = "Anna visited Paris. The dog\nbarked.\n\nA title\n"
SENTENCES = ["Anna visited Paris.", "The dog barked.", "A title"]


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs a command in `tmp_path`. Returns its output, or raises SystemExit with its error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-perin", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def model(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    trained.to_disk(folder)
    return folder


def inputs(output):
    return [json.loads(line)["input"] for line in output.splitlines()]


def test_text_on_standard_input():
    command = [sys.executable, "-m", "spacy_perin", "parse"]
    result = subprocess.run(command, input=TEXT, capture_output=True, text=True, check=True)
    assert inputs(result.stdout) == SENTENCES
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["1", "2", "3"]
    assert result.stderr == ""


@pytest.mark.parametrize("options", [[], ["--lines"]])
def test_a_bom_crlf_and_blank_lines_change_nothing(run, model, tmp_path, options):
    (tmp_path / "clean.txt").write_text(TEXT)
    messy = "\ufeff\n" + TEXT.replace("\n\n", "\n \n\n") + "\n"
    (tmp_path / "messy.TXT").write_bytes(messy.replace("\n", "\r\n").encode())
    clean, messy = (run("parse", f, "--model", model, *options) for f in ("clean.txt", "messy.TXT"))
    assert clean == messy
    assert inputs(clean) == (TEXT.replace("\n\n", "\n").splitlines() if options else SENTENCES)


def test_a_paragraph_longer_than_a_batch_keeps_its_sentences(run, model, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_LONGEST_PARAGRAPH", 50)
    (tmp_path / "long.txt").write_text("Anna visited Paris. The dog barked. " * 10)
    assert inputs(run("parse", "long.txt", "--model", model)) == SENTENCES[:2] * 10


def test_evaluate_equals_parse_then_score(run, gold_file):
    run("parse", gold_file, "-o", "parsed.mrp.gz")
    assert [graph.id for graph in spacy_perin.read("parsed.mrp.gz")] == list("123456")
    scores = json.loads(run("evaluate", "eds", gold_file, "--json"))
    assert scores["all"] == json.loads(run("score", gold_file, "parsed.mrp.gz", "--json"))["all"]
    assert scores["all"]["f"] > 0.8


def test_evaluate_loads_a_trained_pipeline(run, model, gold_file):
    assert json.loads(run("evaluate", model, gold_file, "--json"))["all"]["f"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["parse", "absent.txt", "-o", "out.mrp"], "absent.txt: No such file"),
        (["parse", "broken.mrp", "-o", "out.mrp"], "broken.mrp:2: invalid JSON"),
        (["parse", "latin.txt", "-o", "out.mrp"], "latin.txt:1: the text is not UTF-8"),
        (["parse", "latin.txt", "--model", "nowhere"], "nowhere is not a pipeline"),
        (["parse", "broken.mrp", "-o", "broken.mrp"], "would replace the input"),
        (["evaluate", "eds", "broken.mrp"], "broken.mrp:2: invalid JSON"),
        (["evaluate", "eds", "other.mrp"], "is amr, but the model parses eds"),
        (["resume", "."], "has no checkpoint"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_output(run, tmp_path, arguments, message):
    (tmp_path / "broken.mrp").write_text('{"id": "1", "input": "Hi."}\n{"id": \n')
    (tmp_path / "other.mrp").write_text('{"id": "1", "input": "Hi.", "framework": "amr"}\n')
    (tmp_path / "latin.txt").write_bytes("Café".encode("latin-1"))
    with pytest.raises(SystemExit, match=message) as stop:
        run(*arguments)
    assert "\n" not in stop.value.code
    assert len(list(tmp_path.iterdir())) == 3


def test_the_command_line_starts_without_spacy_or_torch():
    code = "import sys, spacy_perin.cli; assert not {'spacy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

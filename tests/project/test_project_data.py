"""Assets, conversion and splits. Samples stand in for the downloads, under their names."""

import re
import shutil
import subprocess
import sys
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest
import srsly

from spacy_perin.formats import read, write
from spacy_perin.graph import Edge, Graph, Node

DATA = Path("assets/sources")
SPLITS = ("train", "dev", "test")


def put(name, text):
    (DATA / name).parent.mkdir(parents=True, exist_ok=True)
    (DATA / name).write_text(text, encoding="utf-8")


def pack(name, folder):
    """An archive like GitHub's, which has a folder of its own at the top."""
    (DATA / name).parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(DATA / name, "w:gz", dereference=True) as tar:
        tar.add(folder, "repository-commit")


def splits(bank):
    return [list(read(f"assets/{bank}/{split}.mrp.gz")) for split in SPLITS]


def ids(bank):
    return [[graph.id for graph in graphs] for graphs in splits(bank)]


def amrs(*ids):
    return "".join(f"# ::id {id}\n# ::snt Sleep {id}\n(s / sleep-01)\n\n" for id in ids)


def sentence(id, text, *words):
    nodes = [
        Node(i, word, anchors=[(text.index(word), text.index(word) + len(word))])
        for i, word in enumerate(words)
    ]
    edges = [Edge(0, node.id, "ARG1") for node in nodes[1:]]
    return Graph(id=id, input=text, nodes=nodes, edges=edges, tops=[0])


def anchored(graph):
    return [graph.input[start:end] for node in graph.nodes for start, end in node.anchors]


def change_assets(**fields):
    project = srsly.read_yaml("project.yml")
    for asset in project["assets"]:
        asset.update({k: v.format(Path(asset["dest"]).name) for k, v in fields.items()})
    srsly.write_yaml("project.yml", project)


@pytest.fixture
def amr_files(project):
    put("amr/amr-bank-struct-v3.0.txt", amrs(*(f"lpp_1943.{n}" for n in range(1, 1563))))
    for name, count in (("training", 838), ("dev", 500), ("test", 500)):
        text = amrs(*(f"{name}.{n}" for n in range(count))).replace("Sleep", "<i>Sleep </i>")
        put(f"amr/amr-release-{name}-bio.txt", text + "(c / cut :AR" * (name == "training"))
    for name, count in (("train", 400), ("test", 150)):
        put(f"amr/qald-9-amr-{name}.txt", amrs(*(f"q{name}.{n}" for n in range(count))))


def test_each_asset_is_pinned_and_belongs_to_a_bank(project, script):
    banks = script("banks").BANKS.values()
    used = {asset for bank in banks for asset in script("assets").assets_of(bank, DATA)}
    assert len(used) == len(srsly.read_yaml("project.yml")["assets"])
    for asset in used:
        assert re.search("/[0-9a-f]{40}(/|$)", asset.url) if asset.url else asset.description
    for path in (path for bank in banks for part in bank.parts for path in part.paths):
        assert any((DATA / path).is_relative_to(asset.content) for asset in used)


def test_a_missing_asset_stops_the_workflow(project):
    command = [sys.executable, "-m", "weasel", "run", "drg", ".", "--vars.data", "my data"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(
        "error: my data/pmb/train.txt is missing; run `spacy project run download . "
    )
    assert not Path("training").exists()


def test_a_missing_licensed_asset_says_where_it_is_from(run):
    with pytest.raises(SystemExit, match=r"sdp/en.pas.sdp is missing; put your .*LDC2016T10"):
        run("pas")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-8] + bytes(8),
        lambda data: b"<html>Not Found</html>",
        lambda data: b"",
    ],
    ids=["cut", "checksum", "page", "empty"],
)
def test_a_damaged_archive_stops_the_workflow(run, damage):
    pack("erg.tar.gz", "configs")
    archive = DATA / "erg.tar.gz"
    archive.write_bytes(damage(archive.read_bytes()))
    with pytest.raises(SystemExit, match=r"erg.tar.gz is damaged; delete it and fetch it again"):
        run("eds")
    assert list(DATA.iterdir()) == [archive]


def test_an_archive_without_a_profile_stops_the_workflow(run):
    pack("erg.tar.gz", "configs")
    with pytest.raises(SystemExit, match=r"erg/tsdb/gold/bcs is missing"):
        run("eds")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (amrs("a", "b"), r"qald-9-amr-test.txt is damaged: it has 2 graphs, not 150 or more"),
        (amrs("a") + "(c / cut :AR", r"qald-9-amr-test.txt:5: .*if the file is damaged, replace"),
    ],
    ids=["between graphs", "within a graph"],
)
def test_a_file_that_is_cut_short_stops_the_workflow(run, amr_files, text, message):
    put("amr/qald-9-amr-test.txt", text)
    with pytest.raises(SystemExit, match=message):
        run("amr")
    assert not list(Path("assets/amr").iterdir())
    run("convert", "split", bank="amr", skip_broken=True)
    assert "a" in ids("amr")[2]


def test_a_wrong_checksum_stops_the_workflow(run, amr_files):
    change_assets(checksum="0" * 32)
    with pytest.raises(SystemExit, match=r"v3.0.txt has the wrong checksum"):
        run("amr")


def test_download_fetches_what_one_bank_lacks(run, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "The-Little-Prince-AMR-cn.txt").write_text("served")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        change_assets(url=f"http://127.0.0.1:{server.server_port}/{{}}")
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            run("download", bank="amr-zho")
            (tmp_path / "The-Little-Prince-AMR-cn.txt").unlink()
            run("download", bank="amr-zho")
            with pytest.raises(SystemExit, match=r"cannot fetch .*; save it as .*pmb/train.txt"):
                run("download", bank="drg")
        finally:
            server.shutdown()
    assert [file.read_text() for file in DATA.rglob("*") if file.is_file()] == ["served"]


def test_amr_is_split_as_published(run, amr_files):
    run("convert", "split", bank="amr")
    train, dev, test = splits("amr")
    assert (len(train), len(dev), len(test)) == (1274 + 838 + 400, 145 + 500, 143 + 500 + 150)
    assert [graphs[0].id[9:] for graphs in (train, dev, test)] == ["289", "1", "146"]
    assert dev[-1].input == "Sleep dev.499"


def test_redwoods_is_split_by_profile(run, script, corpus_dir, tmp_path):
    for part in script("banks").BANKS["eds"].parts:
        sample = {"ecpa": "mrs", "rondane": "mrs", "hike": "hike"}.get(Path(part.pattern).name)
        profile = tmp_path / part.pattern
        profile.mkdir(parents=True)
        for file in (corpus_dir / "native/erg/tsdb/gold" / (sample or "ccs")).iterdir():
            empty = not sample and file.name == "result.gz"
            (profile / file.name).write_bytes(b"" if empty else file.read_bytes())
    pack("erg.tar.gz", tmp_path / "erg")
    with pytest.raises(SystemExit, match="gold/bcs is damaged: it has 0 graphs"):
        run("convert")
    run("convert", "split", skip_broken=True)
    profiles = [{id.partition(".")[0] for id in split} for split in ids("eds")]
    assert profiles == [{"hike"}, {"ecpa"}, {"rondane"}]


def test_ucca_is_split_by_its_lists_and_gets_its_spacing_back(run, corpus_dir, tmp_path):
    native = corpus_dir / "native/ucca"
    texts = dict(line.split("\t") for line in (native / "input.txt").read_text().splitlines())
    (tmp_path / "xml").mkdir()
    for file in (native / "UCCA_English-EWT").glob("*.xml"):
        shutil.copy(file, tmp_path / "xml")
    pack("ucca-ewt/sentences.tar.gz", tmp_path / "xml")
    put("ucca-ewt/ewt.txt", "\n".join(texts.values()))
    for split, listed in zip(SPLITS, ("003418\n", "xml/004540.xml\n", "4574\n"), strict=True):
        put(f"ucca-ewt/{split}.txt", listed)
    run("convert", "split", bank="ucca", skip_broken=True)
    passages = [{id[:6] for id in split} for split in ids("ucca")]
    assert passages == [{"003418"}, {"004540"}, {"004574"}]
    expected = {graph.id: graph for graph in read(native / "expected.mrp")}
    for graph in (graph for graphs in splits("ucca") for graph in graphs):
        assert graph.input == texts[graph.id]
        assert sorted(anchored(graph)) == sorted(anchored(expected[graph.id]))

    put("ucca-ewt/dev.txt", "404: Not Found")
    with pytest.raises(SystemExit, match=r"ucca-ewt/dev.txt lists none of the passages"):
        run("convert", bank="ucca", skip_broken=True)


def test_sdp_is_split_by_section(run):
    (DATA / "sdp").mkdir(parents=True)
    for name, numbers in (("en", ("20001001", "21999001", "22000001")), ("en.id", ("22100001",))):
        graphs = [sentence(id, f"{id} sleeps", "sleeps", id) for id in numbers]
        write(graphs, DATA / f"sdp/{name}.psd.sdp")
    run("convert", "split", bank="psd")
    assert ids("psd") == [["20001001", "21999001"], ["22000001"], ["22100001"]]
    assert splits("psd")[0][0].framework == "psd"


def test_own_files_name_their_splits_and_train_loses_repeats(run):
    put("mine/training/a.txt", amrs("a", "b", "C!"))
    put("mine/dev/a.txt", amrs("c"))
    put("mine/release-test.txt", amrs("d"))
    run("convert", "split", bank="amr", source=DATA / "mine")
    assert ids("amr") == [["a", "b"], ["c"], ["d"]]


def test_one_file_is_split_eight_to_one_to_one(run):
    write((sentence(str(n), f"Text {n}", "Text") for n in range(20)), "mine.mrp")
    run("convert", "split", bank="generic", source="mine.mrp")
    train, dev, test = ids("generic")
    assert (len(train), dev, test) == (16, ["8", "18"], ["9", "19"])


def test_too_few_graphs_leave_no_splits(run, gold_file):
    with pytest.raises(SystemExit, match="leaves no graph for dev"):
        run("eds", source=gold_file)
    assert [file.name for file in Path("assets/eds").iterdir()] == ["all.mrp.gz"]


def test_wikipedia_markup_is_removed_and_anchors_move(run):
    marked = sentence("1", "⌊=A ⌊>red ⌊/fox/⌋>⌋  runs¦2=⌋", "runs", "red ⌊/fox/⌋>⌋")
    write([marked, sentence("2", "See ⌊◊code◊⌋", "See")], "wiki.mrp")
    run("convert", source="wiki.mrp")
    [graph] = read("assets/eds/all.mrp.gz")
    assert (graph.input, anchored(graph)) == ("A red fox runs", ["runs", "red fox"])


def test_the_pdt_samples_are_split_by_document(run, corpus_dir, tmp_path):
    native = corpus_dir / "native/pdt"
    folder = tmp_path / "tred/pdt20_sample/sample"
    folder.mkdir(parents=True)
    for file in (native / "pdt20_sample/sample").glob("sample9.*"):
        for number in "678":
            shutil.copyfile(file, folder / file.name.replace("9", number))
        shutil.copyfile(file, folder / file.name)
    pack("pdt20-sample.tar.gz", tmp_path / "tred")
    pack("pdt30-sample.tar.gz", native)
    run("convert", bank="ptg")
    names = [graph.extra["split"] for graph in read("assets/ptg/all.mrp.gz")]
    assert [names.count(split) for split in SPLITS] == [23 + 54, 23, 23]


def test_the_pmb_needs_its_sentences_and_all_its_graphs(run, corpus_dir):
    sample = corpus_dir / "native/pmb/data/pmb-3.0.0/gold/dev.txt"
    for split in SPLITS:
        put(f"pmb/{split}.txt", sample.read_text())
    with pytest.raises(SystemExit, match=r"pmb/train.txt.raw is missing"):
        run("drg")
    for split in SPLITS:
        put(f"pmb/{split}.txt.raw", Path(f"{sample}.raw").read_text())
    with pytest.raises(SystemExit, match=r"train.txt is damaged: it has 200 graphs, not 6,606"):
        run("drg")

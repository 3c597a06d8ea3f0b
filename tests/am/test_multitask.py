"""Several graphbanks on one transformer."""

import json
import runpy
import sys
from collections import Counter

import pytest
import spacy
import torch
from am_samples import BANKS, corpora
from am_training import ROOT, small_config, small_settings, train
from spacy.training.initialize import init_nlp
from spacy.util import registry

import spacy_perin
from spacy_perin import PipelineError, am
from spacy_perin.pipeline.corpus import make_batcher, make_corpus
from spacy_perin.pipeline.mixing import make_mix

GOLD = {
    bank: [graph for graph in graphs if graph.id != "second conjunct first"]
    for bank, graphs in zip(BANKS, corpora(), strict=True)
}
PLAIN = [trees for _, trees in am.parallel_sentences(*GOLD.values())]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banks")
    for i, bank in enumerate(BANKS):
        spacy_perin.write(GOLD[bank], folder / f"{bank}.mrp")
        am.write_trees([am.normalize(*trees)[i] for trees in PLAIN], folder / f"{bank}.amconll")
    return folder


@pytest.fixture(scope="module")
def config(tiny_encoder, data):
    paths = {f"paths.dev_{bank}": str(data / f"{bank}.mrp") for bank in BANKS}
    paths["paths.trees"] = str(data)
    return lambda **overrides: small_config("am-multitask", tiny_encoder, paths | overrides)


def dev_scores(nlp):
    return nlp.evaluate(list(registry.resolve(nlp.config.interpolate()["corpora"])["dev"](nlp)))


def test_three_banks_learn_their_normalised_trees(config, tmp_path):
    train(config(**{"training.max_steps": 210})).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    scores = dev_scores(nlp)
    assert [scores[f"{bank}_f"] for bank in BANKS] == [1, 1, 1]
    derivations = nlp("Owls are wise")._.derivations
    heads = {bank: [word.head for word in tree.words] for bank, [tree] in derivations.items()}
    assert heads == {bank: [2, 4, 2] for bank in BANKS}
    assert [word.head for word in am.decompose(GOLD["dm"][6]).words] == [3, 0, 4]


def test_a_batch_of_one_bank_moves_the_encoder_and_that_parser_alone(config, data):
    nlp = init_nlp(config())
    modules = {name: pipe.model.shims[0].module for name, pipe in nlp.pipeline}

    def weights(name):
        return torch.nn.utils.parameters_to_vector(modules[name].parameters())

    optimizer = nlp.create_optimizer()
    for bank in BANKS:
        before = {name: weights(name) for name in modules}
        nlp.update(list(make_corpus(data / f"{bank}.amconll")(nlp)), sgd=optimizer)
        moved = {name for name in modules if not torch.equal(before[name], weights(name))}
        assert moved == {"transformer", bank}


def test_perin_frameworks_mix_in_the_same_way(tiny_config, gold_file, data):
    config = tiny_config(**{"training.max_steps": 200})
    files = {"eds": gold_file, "psd": data / "psd.mrp"}
    parser = config["components"].pop("semantic_graph")
    config["components"] |= {name: parser | {"framework": name} for name in files}
    config["nlp"]["pipeline"] = ["transformer", *files]
    reader = {"@readers": "spacy_perin.Corpus.v1"}
    mix = {
        "@readers": "spacy_perin.Mix.v1",
        "corpora": {name: reader | {"path": str(path)} for name, path in files.items()},
    }
    config["corpora"] = {"train": mix | {"weights": {"eds": 2, "psd": 3}}, "dev": mix}
    scores = dev_scores(train(config))
    assert min(scores["eds_f"], scores["psd_f"]) > 0.9


def test_a_key_gives_two_corpora_of_one_framework_their_own_parsers(config, data):
    settings = {"components.pas.framework": "dm", "components.pas.key": "pas"}
    settings |= {"corpora.train.corpora.pas.path": str(data / "dm.mrp")}
    settings |= {"corpora.train.corpora.pas.limit": 1, "corpora.train.corpora.dm.key": "all"}
    nlp = init_nlp(config(**settings, **{"components.dm.key": "all"}))
    assert nlp.get_pipe("pas").labels == ("ARG1", "BV")
    assert nlp.get_pipe("dm").labels == ("ARG1", "ARG2", "BV", "_and_c", "neg")


def letters(**sizes):
    return {name: lambda _, n=name: [f"{n}{i}" for i in range(sizes[n])] for name in sizes}


def test_without_weights_each_example_comes_once():
    assert list(make_mix(letters(a=1, b=3, c=0))(None)) == ["a0", "b0", "b1", "b2"]


@pytest.mark.parametrize(
    ("weights", "counts"), [((1, 1), (60, 60)), ((0.5, 2), (15, 60)), ((100, 1), (6000, 60))]
)
def test_weights_are_shares_and_no_example_is_left_out(weights, counts):
    epoch = list(make_mix(letters(a=7, b=60), dict(zip("ab", weights, strict=True)))(None))
    assert Counter(item[0] for item in epoch) == dict(zip("ab", counts, strict=True))
    assert len(set(epoch)) == 67
    assert {item[0] for item in epoch[:101]} == {"a", "b"}


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"a": 1}, r"weights for \['a'\]"),
        ({"a": 1, "b": 0}, "'b' is 0"),
        ({"a": float("nan"), "b": 1}, "'a' is nan"),
        ({"a": 1, "b": 1}, "'b' of a mix is empty"),
    ],
)
def test_a_mistake_in_a_mix_is_named(weights, message):
    with pytest.raises(PipelineError, match=message):
        list(make_mix(letters(a=2, b=0), weights)(None))


def test_a_batch_is_for_one_bank_and_repeats_no_sentence(data):
    readers = {bank: make_corpus(data / f"{bank}.mrp") for bank in BANKS}
    mix = make_mix(readers, {"dm": 2, "pas": 1, "psd": 1})
    batches = make_batcher(1000)(mix(spacy.blank("en")))
    found = [[example.reference._.graph.framework for example in batch] for batch in batches]
    assert sorted(found) == [[bank] * len(PLAIN) for bank in ("dm", *BANKS)]


def test_the_experiment_runs_each_condition(tiny_encoder, data, tmp_path, monkeypatch, capsys):
    arguments = [data / f"{bank}.mrp" for bank in BANKS]
    arguments += ["--target-size=2", "--other-size=3", "--test-size=2", "--seeds=1"]
    arguments += ["--targets", "psd", "--output", tmp_path / "scores.json"]
    for name, value in (small_settings(tiny_encoder, BANKS) | {"training.max_steps": 3}).items():
        arguments += [f"--{name}", json.dumps(value)]
    learned = []

    def spy(config, **options):
        files = config["corpora"]["train"]["corpora"].items()
        learned.append({bank: list(am.read_trees(it["path"])) for bank, it in files})
        return init_nlp(config, **options)

    monkeypatch.setattr("spacy.training.initialize.init_nlp", spy)
    monkeypatch.setattr(sys, "argv", ["am_multitask.py", *map(str, arguments)])
    runpy.run_path(str(ROOT / "benchmarks" / "am_multitask.py"), run_name="__main__")
    sizes = [{bank: len(trees) for bank, trees in run.items()} for run in learned]
    assert sizes == [{"psd": 2}, *[{"dm": 5, "pas": 5, "psd": 2}] * 2]
    assert learned[0]["psd"] == learned[1]["psd"] != learned[2]["psd"]
    seen = {tree.id for run in learned for trees in run.values() for tree in trees}
    assert seen.isdisjoint(graph.id for graph in GOLD["psd"][-2:])
    assert len(json.loads((tmp_path / "scores.json").read_text())["psd"]) == 3
    assert "gain from normalising" in capsys.readouterr().out

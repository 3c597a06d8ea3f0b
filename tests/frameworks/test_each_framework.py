"""Each framework through the component: it learns, reloads, and always decodes well."""

from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp
from well_formed import CHECKS

import spacy_perin
from spacy_perin import Edge, FormatError, Graph, Node, PipelineError
from spacy_perin.frameworks import frameworks
from spacy_perin.metrics import score_pairs

FIXTURES = Path(__file__).parent.parent / "fixtures"
NAMES = ["amr", "camr", "drg", "ptg", "ucca", "dm", "pas", "psd", "generic"]
INITIALIZE = "initialize.components"
TEXTS = [
    "Ada",
    "?",
    'A (small) "test": 1/2 of ~e.3 \\ isn\'t 猫 🙂',
    "Tom didn't see twenty cats, and the cook sang.",
    "we sing, " * 50,
]


def fixture(name):
    return FIXTURES / f"{'opinions' if name == 'generic' else name}.mrp"


@pytest.fixture
def config(tiny_config):
    def load(name, **overrides):
        settings = {
            "components.semantic_graph.framework": name,
            "components.semantic_graph.model.network.anchors": "tokens",
            "nlp.lang": "zh" if name == "camr" else "en",
            "paths.train": str(fixture(name)),
            "training.max_steps": 120,
        }
        return tiny_config(**settings | overrides)

    return load


def f1(nlp, path):
    return score_pairs((g, nlp(g.input)._.graph) for g in spacy_perin.read(path))["all"]["f"]


@pytest.mark.parametrize("name", NAMES)
def test_a_few_sentences_overfit_and_reload(name, config, overfit, read_examples, tmp_path):
    nlp = overfit(config(name))
    assert nlp.evaluate(read_examples(nlp, fixture(name)))["mrp_f"] == 1
    nlp.to_disk(tmp_path / "model")
    copy = spacy.load(tmp_path / "model")
    for gold in spacy_perin.read(fixture(name)):
        graph = copy(gold.input)._.graph
        assert graph == nlp(gold.input)._.graph
        assert (graph.framework, graph.flavor) == (gold.framework, gold.flavor)
        assert Counter(n.label for n in graph.nodes) == Counter(n.label for n in gold.nodes)
        assert sorted(a for n in graph.nodes for a in n.anchors) == sorted(
            a for n in gold.nodes for a in n.anchors
        )
    if name == "amr":
        nodes = copy("The cat washed itself.")._.graph.nodes
        assert {n.label: n.spans[0].text for n in nodes} == {"cat": "cat", "wash-01": "washed"}


def test_a_label_from_training_beats_a_somewhat_likelier_new_one(config):
    from spacy_perin.coding.assembly import best_text
    from spacy_perin.rules import Phrase, Rule, RuleSet

    known = init_nlp(config("amr")).get_pipe("semantic_graph").label_data["known_labels"]
    assert set(known) >= {n.label for g in spacy_perin.read(fixture("amr")) for n in g.nodes}
    rules = RuleSet([Rule("token", suffix="-01", cut_right=3), Rule("lemma", suffix="-01")])
    washed = Phrase(("washed",), (False,), ("wash",))
    assert best_text([(1, 0.7), (2, 0.2)], rules, washed, known)[:2] == ("wash-01", 0.2)
    assert best_text([(1, 0.9), (2, 0.05)], rules, washed, known)[:2] == ("was-01", 0.9)


@pytest.mark.parametrize("name", NAMES)
def test_random_weights_give_well_formed_graphs(name, config):
    nlp = init_nlp(config(name, **{"components.semantic_graph.model.network.fertility": 2}))
    network = nlp.get_pipe("semantic_graph").parser.module
    for seed in range(6):
        torch.manual_seed(seed)
        for parameter in network.parameters():
            parameter.data.normal_(std=0.3)
        sparse = seed % 2  # random edges among the long text's nodes would be thousands
        if sparse:
            network.edge.bilinear.weight.data *= 0.01
            network.edge.linear.weight.data *= 0.01
            network.edge.linear.bias.data.fill_(-30)
        for doc in nlp.pipe(TEXTS if sparse else TEXTS[:-1]):
            for sentence in doc.sents:
                graph = sentence._.graph
                graph.validate()
                assert all(0 <= item.score <= 1 for item in graph.nodes + graph.edges)
                if name != "generic":
                    CHECKS[name](graph)


def test_the_root_of_a_ucca_graph_has_no_words_of_its_own():
    ucca = frameworks.get("ucca")()
    lone = Graph(input="Thanks", nodes=[Node(0, anchors=[(0, 6)]), Node(1, anchors=[(0, 0)])])
    lone.tops, lone.edges = [0], [Edge(0, 1, "A")]
    graph = ucca.postprocess(ucca.preprocess(lone))
    CHECKS["ucca"](graph)
    assert [edge.label for edge in graph.edges] == ["H"]


def test_two_languages_train_together_with_translated_lemmas(config, overfit, tmp_path):
    table = tmp_path / "table.tsv"
    rows = "Vogel\tbird\nKatze\tcat\n\nPferd\thorse\nschlafen\tsleep\ntanzen\tdance\n"
    table.write_text(rows, encoding="utf-8-sig", newline="\r\n")
    paths = [str(fixture("drg")), str(fixture("drg-deu"))]
    translations = {"@misc": "spacy_perin.TranslationTable.v1", "path": str(table)}
    settings = {"languages": ["en", "de"], "translations": translations}
    overrides = {"nlp.lang": "xx", "paths.train": paths, INITIALIZE: {"semantic_graph": settings}}
    overfit(config("drg", **overrides)).to_disk(tmp_path / "model")
    table.unlink()
    nlp = spacy.load(tmp_path / "model")
    assert [f1(nlp, path) for path in paths] == [1, 1]
    rules = nlp.get_pipe("semantic_graph").label_data["labels"]
    assert not {"bird.n.01", "cat.n.01"} & {rule[1] for rule in rules}
    lemmatizer = nlp.get_pipe("semantic_graph").parser.module.inventory.lemmatizer
    assert lemmatizer(["Die", "Pferde", "schlafen"])[1:] == ["horse", "sleep"]
    assert lemmatizer(["The", "horses", "die"]) == ["the", "horse", "die"]


def test_a_translation_model_fills_the_lookup(config, tiny_encoder, tmp_path):
    from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    shape = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sizes = {f"{side}_{size}": n for side in ("encoder", "decoder") for size, n in shape.items()}
    model = BartForConditionalGeneration(BartConfig(vocab_size=len(tokenizer), d_model=8, **sizes))
    model.final_logits_bias[0, tokenizer.vocab["and"]] = 100
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    translations = {"@misc": "spacy_perin.TranslationModel.v1", "name": str(tmp_path)}
    overrides = {"nlp.lang": "de", "paths.train": str(fixture("drg-deu"))}
    overrides[INITIALIZE] = {"semantic_graph": {"translations": translations}}
    data = init_nlp(config("drg", **overrides)).get_pipe("semantic_graph").label_data
    assert data["lemmatizer"]["translations"]["de"]["vogel"].startswith("and_and")


def test_a_lexicon_adds_frames_and_its_faults_are_named(config, tmp_path):
    path = tmp_path / "frames.tsv"
    path.write_text("run\tev-w9f1\nrun\tev-w9f2\n")
    settings = config("ptg", **{INITIALIZE: {"semantic_graph": {"lexicon": str(path)}}})
    frames = init_nlp(settings).get_pipe("semantic_graph").label_data["frames"]
    assert frames["run"] == {"f1": "ev-w9f1", "f2": "ev-w9f2"}
    assert frames["sing"] == {"f1": "ev-w7f1"}
    path.write_text("run\tev-w9f1\nrun ev-w9f2\n")
    with pytest.raises(FormatError, match=r"frames.tsv:2: write two columns"):
        init_nlp(settings)


def test_weights_of_another_framework_are_refused(config, tmp_path):
    init_nlp(config("amr")).to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.semantic_graph.framework": "ucca"})
    with pytest.raises(PipelineError, match="are for 'amr' graphs"):
        nlp("Ada sang.")


BANKS = {
    "eds": ("eds", "en", 4),
    "amr-eng": ("amr", "en", 3),
    "amr-zho": ("camr", "zh", 3),
    "drg-eng": ("drg", "en", 4),
    "drg-deu": ("drg", "de", 4),
    "ptg-eng": ("ptg", "en", 3),
    "ptg-ces": ("ptg", "cs", 3),
    "ucca-eng": ("ucca", "en", 4),
    "ucca-deu": ("ucca", "de", 4),
    "sdp/dm-erg": ("dm", "en", 1),
}


@pytest.mark.parametrize("bank", BANKS)
def test_real_graphs_survive_coding(bank, corpus_dir):
    from spacy_perin.coding import Resources, align, learn_inventory
    from spacy_perin.coding.round_trip import round_trip
    from spacy_perin.frameworks import get_framework
    from spacy_perin.rules import RuleSettings
    from spacy_perin.text import Lemmatizer

    name, language, fertility = BANKS[bank]
    framework = get_framework(name)
    graphs = list(islice(spacy_perin.read(corpus_dir / bank / "train.mrp.gz"), 200))
    aligned = [align(graph, framework, property_nodes=True) for graph in graphs]
    resources = Resources(Lemmatizer([language]))
    inventory = learn_inventory(aligned, framework, RuleSettings(), resources)
    pairs = (
        (graph, round_trip(graph, ready, inventory, framework, fertility))
        for graph, ready in zip(graphs, aligned, strict=True)
    )
    assert score_pairs(pairs)["all"]["f"] >= 0.995

"""The registered factory, its scorer, and a ready-made pipeline."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from spacy_perin.graph import Graph
from spacy_perin.metrics import METRICS, score_pairs
from spacy_perin.network.precision import Precision
from spacy_perin.pipeline import bundled, extensions
from spacy_perin.pipeline.component import SemanticGraph

Scorer = Callable[..., dict[str, Any]]

extensions.install()


@Language.factory(
    "semantic_graph",
    assigns=["doc._.graph", "span._.graph", "token.is_sent_start"],
    default_config={
        "framework": "eds",
        "key": None,
        "precision": "auto",
        "max_training_pieces": 80,
        "scorer": {"@scorers": "spacy_perin.mrp_scorer.v1"},
        "model": {
            "@architectures": "spacy_perin.Perin.v1",
            "tok2vec": {"@architectures": "spacy_perin.Transformer.v1"},
            "network": {"@misc": "spacy_perin.Network.v1"},
            "loss": {"@misc": "spacy_perin.Loss.v1"},
            "rules": {"@misc": "spacy_perin.Rules.v1"},
        },
    },
    default_score_weights={"mrp_f": 1.0, "mrp_p": 0.0, "mrp_r": 0.0, "mrp_per_type": None},
)
def make_semantic_graph(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    framework: str,
    key: str | None,
    precision: Precision,
    max_training_pieces: int,
    scorer: Scorer | None,
) -> SemanticGraph:
    """No weights are read here: `spacy train` and `spacy.load` bring their own."""
    return SemanticGraph(
        nlp.vocab,
        model,
        name,
        framework=framework,
        key=key,
        precision=precision,
        max_training_pieces=max_training_pieces,
        scorer=scorer,
    )


def load_bundled(frameworks: Sequence[str]) -> Language:
    nlp = spacy.blank(bundled.LANGUAGE)
    for framework in frameworks:
        nlp.add_pipe("semantic_graph", name=framework, config={"framework": framework})
    return nlp


@registry.scorers("spacy_perin.mrp_scorer.v1")
def make_mrp_scorer() -> Scorer:
    return score_examples


@registry.scorers("spacy_perin.sdp_scorer.v1")
def make_sdp_scorer() -> Scorer:
    return partial(score_examples, metric="sdp")


def score_examples(
    examples: Iterable[Example], *, keys: tuple[str, ...], metric: str = "mrp"
) -> dict[str, Any]:
    """A metric without its integer program, which an untrained model would keep busy.

    `keys` are where the gold graphs may be; the predicted ones are under the first.
    """

    def pairs() -> Iterator[tuple[Graph, Graph | None]]:
        for example in examples:
            gold = extensions.pick(extensions.all_graphs(example.reference), keys)
            if gold is not None:
                yield gold, extensions.all_graphs(example.predicted).get(keys[0])

    result = score_pairs(pairs(), metric, exact=False)
    if not result["n"]:
        return {}
    scores = {f"{metric}_{rate}": result["all"][rate] for rate in "prf"}
    names = METRICS[metric].components
    by_type = {name: {rate: result[name][rate] for rate in "prf"} for name in names}
    return scores | {f"{metric}_per_type": by_type, f"{keys[0]}_f": result["all"]["f"]}

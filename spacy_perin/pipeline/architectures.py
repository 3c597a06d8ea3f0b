"""The models that a config can name. docs/configuration.md describes their settings."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry
from spacy_transformers.layers import TransformerListener, split_trf_batch, trfs2arrays
from thinc.api import Model, chain

from spacy_perin.coding.noise import Noise
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.network.am import AmSettings
from spacy_perin.network.precision import Precision
from spacy_perin.network.settings import LossSettings, NetworkSettings
from spacy_perin.pipeline import transformer as shared
from spacy_perin.pipeline.am_shim import AmShim
from spacy_perin.pipeline.encoder_shim import EncoderShim
from spacy_perin.pipeline.features import ALL_LAYERS, Features
from spacy_perin.pipeline.perin_shim import PerinShim
from spacy_perin.rules import RuleSettings
from spacy_perin.text import Tokens

type AnyModel = Model[Any, Any]
_LISTENER = "spacy_perin.Listener.v1"
_POOLED = "spacy_perin.PooledTransformer.v1"

registry.misc.register("spacy_perin.Network.v1", func=NetworkSettings)
registry.misc.register("spacy_perin.Loss.v1", func=LossSettings)
registry.misc.register("spacy_perin.Rules.v1", func=RuleSettings)
registry.misc.register("spacy_perin.Noise.v1", func=Noise)
registry.misc.register("spacy_perin.AMNetwork.v1", func=AmSettings)


@registry.architectures("spacy_perin.Perin.v1")
def build_perin(
    tok2vec: AnyModel,
    network: NetworkSettings,
    loss: LossSettings,
    rules: RuleSettings,
    noise: Noise | None = None,
) -> AnyModel:
    """From passages, their encodings and a framework to a graph for each passage."""
    shim = PerinShim(network, loss, rules, noise or Noise())
    return Model("perin", _parse, layers=[tok2vec], shims=[shim])


@registry.architectures("spacy_perin.AM.v1")
def build_am(
    tok2vec: AnyModel, network: AmSettings, rules: RuleSettings, n_types: int = 6
) -> AnyModel:
    """The same for DM, PAS and PSD, by way of an AM dependency tree for each passage."""
    return Model("am", _parse, layers=[tok2vec], shims=[AmShim(network, rules, n_types)])


@registry.architectures("spacy_perin.Transformer.v1")
def build_transformer(
    name: str | None = None,
    transformer_config: dict[str, Any] = {},  # noqa: B006 (a config has no other empty section)
    max_token_pieces: int = 6,
    output_layers: int | None = None,
    freeze_embeddings: bool = True,
    precision: Precision = "auto",
) -> AnyModel:
    """An encoder: the model of a shared `transformer`, or a parser's own `tok2vec`."""
    shim = EncoderShim(
        name,
        dict(transformer_config),
        max_token_pieces=max_token_pieces,
        output_layers=output_layers,
        freeze_embeddings=freeze_embeddings,
        precision=precision,
    )
    return Model(
        "perin_transformer",
        shared.forward,
        init=shared.initialize,
        dims={"nO": None},
        shims=[shim],
        attrs={"replace_listener": _replace_listener, "replace_listener_cfg": _replace_config},
    )


@registry.architectures(_LISTENER)
def build_listener(upstream: str = "*") -> AnyModel:
    """A parser's `tok2vec` that reads every layer of the `transformer` named `upstream`."""
    listener = TransformerListener(upstream)
    listener.attrs[ALL_LAYERS] = True
    return listener


@registry.architectures(_POOLED)
def build_pooled(transformer: AnyModel, pooling: AnyModel, grad_factor: float = 1.0) -> AnyModel:
    """What `nlp.replace_listeners` leaves in a stock component that listened to our encoder."""
    return chain(chain(transformer, split_trf_batch()), trfs2arrays(pooling, grad_factor))


def _parse(
    model: AnyModel, inputs: tuple[list[Tokens], Features, Framework], is_train: bool
) -> tuple[list[Graph], Callable[[Any], Any]]:
    """Graphs have no gradient: the component trains the model through its shim."""
    shim: Any = model.shims[0]
    return shim.parse(*inputs), lambda _: None


def _replace_listener(model: AnyModel, listener: AnyModel, _component: Any) -> AnyModel:
    return model if listener.attrs.get(ALL_LAYERS) else chain(model, split_trf_batch())


def _replace_config(config: dict[str, Any], listener: dict[str, Any]) -> dict[str, Any]:
    if listener["@architectures"] == _LISTENER:
        return dict(config)
    pooling: dict[str, Any] = {
        key: listener[key] for key in ("pooling", "grad_factor") if key in listener
    }
    return {"@architectures": _POOLED, "transformer": dict(config), **pooling}

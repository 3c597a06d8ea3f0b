"""How a parser gets its encodings, from an encoder of its own or from a shared `transformer`."""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener
from thinc.api import Model

from spacy_perin.errors import PipelineError
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.precision import Precision
from spacy_perin.pipeline.encoder_shim import EncoderShim
from spacy_perin.pipeline.transformer import LayeredData, Layers, encoder_of, own_encoder
from spacy_perin.text import Tokens

ALL_LAYERS = "all_layers"
"""The attribute that marks a parser's listener."""

_NO_LAYERS = (
    "This `semantic_graph` listens to a `transformer` whose model is spacy_perin.Transformer.v1. "
    "Put one before it in the pipeline and keep it enabled; if you source the parser, source its "
    "transformer too. A frozen transformer must be among the annotating components."
)
_HANDED_ON: WeakKeyDictionary[Doc, dict[Precision, Layers]] = WeakKeyDictionary()
"""What a parser with the bundled encoder has encoded for the others that have it too."""


class Features:
    """The encodings for one batch of Docs.

    `later` has the `tok2vec` of each later component that reads the same encoder.
    """

    def __init__(
        self,
        tok2vec: Model[Any, Any],
        docs: list[Doc],
        *,
        is_train: bool,
        later: Sequence[Model[Any, Any]] = (),
    ) -> None:
        self.is_train = is_train
        self._shared: Layers = {}
        self._keeps = False
        self._encoder: EncoderShim | None = None
        self._backprop: Callable[[list[Any]], Any] | None = None
        if isinstance(tok2vec, TransformerListener):
            self._listen(tok2vec, docs, [m for m in later if isinstance(m, TransformerListener)])
            return
        self._encoder = encoder_of(tok2vec)
        if self._encoder.is_bundled and not is_train:
            self._take_over(docs, [own for model in later if (own := own_encoder(model))])

    def _listen(
        self, listener: TransformerListener, docs: list[Doc], later: list[TransformerListener]
    ) -> None:
        outputs, self._backprop = listener(docs, self.is_train)
        stock = [model for model in later if not model.attrs.get(ALL_LAYERS)]
        for output in outputs:
            if isinstance(output, LayeredData):
                self._encoder = output.encoder
                # In training, parsers seldom have the same sentences: each encodes its own.
                needed = output.is_frozen or stock if self.is_train else later
                self._shared.update(output.layers(encode=bool(needed)))
                if not self.is_train and later == stock:
                    output.release(keep_fields=bool(stock))

    def _take_over(self, docs: list[Doc], later: list[EncoderShim]) -> None:
        precision = self.encoder.precision
        self._keeps = any(other.is_bundled and other.precision == precision for other in later)
        found = [_HANDED_ON.get(doc, {}).pop(precision, {}) for doc in docs]
        for layers in {id(layers): layers for layers in found}.values():
            self._shared.update(layers)
        for doc in docs if self._keeps else ():
            _HANDED_ON.setdefault(doc, {})[precision] = self._shared

    @property
    def encoder(self) -> EncoderShim:
        if self._encoder is None:
            raise PipelineError(_NO_LAYERS)
        return self._encoder

    def __call__(self, passages: Sequence[Tokens]) -> list[Encoding]:
        """What is not encoded yet, as when the transformer split sentences otherwise, is now."""
        missing = [passage for passage in passages if passage.forms not in self._shared]
        fresh = iter(self.encoder.encode(missing, is_train=self.is_train) if missing else ())
        encodings = [self._shared.get(passage.forms) or next(fresh) for passage in passages]
        if self._keeps:
            self._shared.update(zip((p.forms for p in passages), encodings, strict=True))
        return encodings

    def finish(self) -> None:
        """Let the shared transformer go on with its backward pass. It has the gradients already."""
        if self._backprop is not None:
            self._backprop([])


def find_encoder(tok2vec: Model[Any, Any], nlp: Language | None) -> EncoderShim:
    """The encoder behind `tok2vec`, initialised."""
    if not isinstance(tok2vec, TransformerListener):
        return encoder_of(tok2vec.initialize())
    for _, component in nlp.components if nlp else ():
        if tok2vec in getattr(component, "listeners", ()) and (
            shim := own_encoder(component.model)
        ):
            return shim
    raise PipelineError(_NO_LAYERS)

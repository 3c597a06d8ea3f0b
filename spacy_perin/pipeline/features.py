"""How a parser gets its encodings, from an encoder of its own or from a shared `transformer`."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener
from thinc.api import Model

from spacy_perin.errors import PipelineError
from spacy_perin.network.encoder import Encoding
from spacy_perin.pipeline.encoder_shim import EncoderShim
from spacy_perin.pipeline.transformer import LayeredData, encoder_of
from spacy_perin.text import Tokens

_NO_LAYERS = (
    "This `semantic_graph` listens to a `transformer` whose model is spacy_perin.Transformer.v1. "
    "Put one before it in the pipeline and keep it enabled; if you source the parser, source its "
    "transformer too. A frozen transformer must be among the annotating components."
)


class Features:
    """The encodings for one batch of Docs."""

    def __init__(self, tok2vec: Model[Any, Any], docs: list[Doc], *, is_train: bool) -> None:
        self.is_train = is_train
        self._shared: dict[tuple[str, ...], Encoding] = {}
        self._encoder: EncoderShim | None = None
        self._backprop: Callable[[list[Any]], Any] | None = None
        if not isinstance(tok2vec, TransformerListener):
            self._encoder = encoder_of(tok2vec)
            return
        outputs, self._backprop = tok2vec(docs, is_train)
        for output in outputs:
            if isinstance(output, LayeredData):
                self._encoder = output.encoder
                self._shared.update(output.layers)

    @property
    def encoder(self) -> EncoderShim:
        if self._encoder is None:
            raise PipelineError(_NO_LAYERS)
        return self._encoder

    def __call__(self, passages: Sequence[Tokens]) -> list[Encoding]:
        """What the transformer has not encoded, having split sentences otherwise, is done now."""
        missing = [passage for passage in passages if passage.forms not in self._shared]
        fresh = iter(self.encoder.encode(missing, is_train=self.is_train) if missing else ())
        return [self._shared.get(passage.forms) or next(fresh) for passage in passages]

    def finish(self) -> None:
        """Let the shared transformer go on with its backward pass. It has the gradients already."""
        if self._backprop is not None:
            self._backprop([])


def release_layers(docs: Sequence[Doc]) -> None:
    for doc in docs:
        data = doc.user_data.get(("._.", "trf_data", None, None))
        if isinstance(data, LayeredData):
            data.layers = {}


def find_encoder(tok2vec: Model[Any, Any], nlp: Language | None) -> EncoderShim:
    """The encoder behind `tok2vec`, initialised."""
    if not isinstance(tok2vec, TransformerListener):
        return encoder_of(tok2vec.initialize())
    for _, component in nlp.components if nlp else ():
        if tok2vec in getattr(component, "listeners", ()):
            for shim in component.model.shims:
                if isinstance(shim, EncoderShim):
                    return shim
    raise PipelineError(_NO_LAYERS)

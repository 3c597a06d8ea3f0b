"""The decoder's two inputs: candidate nodes, and the tokens that they attend to."""

from collections.abc import Sequence

from torch import Tensor, nn

from spacy_perin.coding import Inventory
from spacy_perin.network.settings import NetworkSettings
from spacy_perin.network.spelling import CharacterEmbedding, ShapeEmbedding
from spacy_perin.text import Tokens


class QueryGenerator(nn.Module):
    """Token `e` yields the queries `tanh(W_f e + b_f)`, for `f` up to the fertility."""

    def __init__(
        self, settings: NetworkSettings, inventory: Inventory, *, encoder_width: int, width: int
    ) -> None:
        super().__init__()
        self.settings = settings
        self.lemmatizer = inventory.lemmatizer
        self.read_only = (self.lemmatizer,)
        self.queries = nn.Linear(encoder_width, settings.fertility * width)
        nn.init.zeros_(self.queries.bias)
        self.project = nn.Identity() if width == encoder_width else nn.Linear(encoder_width, width)
        self.word_dropout = nn.Dropout1d(settings.word_dropout)
        self.shapes = ShapeEmbedding(width=width) if settings.word_shapes else None
        self.characters = nn.ModuleList(
            CharacterEmbedding(
                characters=inventory.characters,
                character_width=settings.character_width,
                width=width,
            )
            for _ in (("forms", "lemmas") if settings.character_width else ())
        )

    def forward(self, vectors: Tensor, sentences: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """From the packed tokens of a batch to its packed queries and memory."""
        tokens = self.project(vectors).float()
        if self.shapes is not None:
            tokens = tokens + self.shapes(sentences)

        queries = self.queries(vectors).tanh().float().unflatten(1, (self.settings.fertility, -1))
        if self.settings.query_residual:
            queries = queries + tokens[:, None]

        memory = self.word_dropout(tokens)
        if self.characters:
            forms = [form for sentence in sentences for form in sentence.forms]
            lemmas = [lemma for sentence in sentences for lemma in self.lemmatizer(sentence.forms)]
            memory = memory + self.characters[0](forms) + self.characters[1](lemmas)
        return queries.flatten(0, 1), memory

"""The whole network above the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from spacy_perin.coding import Inventory, Priors
from spacy_perin.network.anchors import AnchorHead, PointerAnchors, TokenAnchors
from spacy_perin.network.biaffine import Biaffine
from spacy_perin.network.decoder import DecoderLayer
from spacy_perin.network.dropout import Dropout
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.gradnorm import GradNorm
from spacy_perin.network.labels import LabelHead
from spacy_perin.network.packing import Packing
from spacy_perin.network.parser import ParserNetwork
from spacy_perin.network.pooling import LayerMix
from spacy_perin.network.queries import QueryGenerator
from spacy_perin.network.settings import NetworkSettings
from spacy_perin.text import Tokens


@dataclass
class Queries:
    """The refined queries of a batch and the tokens that they attend to, as packed rows.

    labels: log-probabilities of null and the rules.
    """

    vectors: Tensor
    labels: Tensor
    packing: Packing
    memory: Tensor
    tokens: Packing


class Perin(ParserNetwork[NetworkSettings, Inventory]):
    """`forward` runs what all queries need; the other heads run on the chosen nodes alone.

    A head exists only if the inventory gives it something to predict.
    """

    settings_kind, inventory_kind = NetworkSettings, Inventory
    mean_nodes: Tensor

    def build(
        self, s: NetworkSettings, inventory: Inventory, encoder_width: int, encoder_layers: int
    ) -> None:
        width = s.width or encoder_width

        def biaffine(hidden_width: int, n_classes: int) -> Biaffine:
            return Biaffine(
                width=width,
                hidden_width=hidden_width,
                n_classes=n_classes,
                dropout=s.head_dropout,
                distance_bias=s.distance_bias,
            )

        def linear(n_classes: int, dropout: float, bias: bool = True) -> nn.Sequential:
            return nn.Sequential(Dropout(dropout), nn.Linear(width, n_classes, bias))

        self.mix = LayerMix(n_layers=encoder_layers, width=encoder_width, dropout=s.layer_dropout)
        self.generator = QueryGenerator(s, inventory, encoder_width=encoder_width, width=width)
        self.decoder, self.node_decoder = (
            nn.ModuleList(
                DecoderLayer(
                    width=width,
                    n_heads=s.n_attention_heads,
                    feedforward_width=s.feedforward_width,
                    dropout=s.decoder_dropout,
                )
                for _ in range(n_layers)
            )
            for n_layers in (s.n_layers, s.n_node_layers)
        )
        self.label = LabelHead(
            width=width,
            n_classes=inventory.labels.n_classes,
            n_mixtures=s.n_mixtures,
            dropout=s.head_dropout,
        )
        self.anchor: AnchorHead | None = None
        optional = inventory.anchoring == "optional"
        if optional or (inventory.anchoring != "artificial" and s.anchors == "tokens"):
            self.anchor = TokenAnchors(biaffine(s.anchor_width, 1), may_be_empty=optional)
        elif inventory.anchoring != "artificial":
            self.anchor = PointerAnchors(biaffine(s.anchor_width, 2))
        self.edge = biaffine(s.edge_width, 1)
        self.edge_label = biaffine(s.edge_label_width, len(inventory.edge_labels))
        self.top = linear(1, s.top_dropout, bias=inventory.many_tops)
        self.texts = nn.ModuleList(
            linear(rules.n_classes, s.property_dropout) for rules in inventory.texts.values()
        )
        self.features = nn.ModuleList(
            linear(len(values), s.property_dropout) for values in inventory.features.values()
        )
        kinds = len(inventory.edge_attributes)
        self.edge_attribute = biaffine(s.edge_attribute_width, kinds) if kinds > 1 else None
        has_values = inventory.property_edges is not None
        self.is_property = linear(1, s.property_dropout) if has_values else None

        heads = ("label", "anchor", "edge", "edge_label", "top", "edge_attribute", "is_property")
        self.tasks = [name for name in (*heads, "texts") if getattr(self, name)]
        self.tasks += [f"feature {group}" for group in inventory.features]
        self.gradnorm = GradNorm(len(self.tasks))
        self.register_buffer("mean_nodes", torch.ones(()))

    @torch.no_grad()
    def set_priors(self, priors: Priors) -> None:
        """Start each head at the frequencies of its classes."""
        self.label.output.bias.copy_(torch.tensor(priors.labels).log())
        if isinstance(self.anchor, TokenAnchors):
            self.anchor.scorer.linear.bias.copy_(torch.tensor(priors.anchor).logit())
        self.edge.linear.bias.copy_(torch.tensor(priors.edge).logit())
        self.edge_label.linear.bias.copy_(torch.tensor(priors.edge_labels).logit())
        if self.edge_attribute is not None:
            self.edge_attribute.linear.bias.copy_(torch.tensor(priors.edge_attributes).log())
        if self.is_property is not None:
            self.is_property.get_parameter("1.bias").copy_(torch.tensor(priors.is_property).logit())
        self.mean_nodes.fill_(priors.mean_nodes)
        self.gradnorm.sentences_left.fill_(priors.n_sentences)

    def forward(self, sentences: Sequence[Tokens], encodings: Sequence[Encoding]) -> Queries:
        fertility, device = self.settings.fertility, self.mean_nodes.device
        tokens = Packing([len(sentence) for sentence in sentences], device)
        queries = Packing([fertility * len(sentence) for sentence in sentences], device)
        vectors, memory = self.generator(self.mix(encodings), sentences)
        for layer in self.decoder:
            vectors = layer(vectors, queries, memory, tokens)
        return Queries(vectors, self.label(vectors), queries, memory, tokens)

    def nodes(self, queries: Queries, rows: Tensor, packing: Packing) -> Tensor:
        """The vectors (B, N, width) of the chosen `rows` of the queries."""
        vectors = queries.vectors.index_select(0, rows)
        for layer in self.node_decoder:
            vectors = layer(vectors, packing, queries.memory, queries.tokens)
        return packing.pad(vectors)

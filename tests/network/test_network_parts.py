"""Each published formula against a direct, slow statement of it."""

import math
from itertools import permutations, product

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_perin.network import int8, weights
from spacy_perin.network.biaffine import Biaffine
from spacy_perin.network.dropout import Dropout
from spacy_perin.network.encoder import Encoder, Encoding
from spacy_perin.network.gradnorm import GradNorm
from spacy_perin.network.labels import LabelHead
from spacy_perin.network.losses import label_loss
from spacy_perin.network.matching import break_ties
from spacy_perin.network.optimization import ParameterGroup, Schedule
from spacy_perin.network.packing import Packing, attend
from spacy_perin.network.pooling import LayerMix
from spacy_perin.network.settings import LossSettings
from spacy_perin.text import tokenize


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def test_biaffine_scores():
    layer = Biaffine(width=5, hidden_width=4, n_classes=3, dropout=0, distance_bias=False)
    torch.nn.init.normal_(layer.bilinear.weight)
    x, y = torch.randn(2, 6, 5), torch.randn(2, 7, 5)
    left, right = layer.left(x), layer.right(y)
    expected = (
        torch.einsum("bxi,cji,byj->bxyc", left, layer.bilinear.weight.view(3, 4, 4), right)
        + torch.einsum("cj,byj->byc", layer.bilinear.bias.view(3, 4), right)[:, None]
        + layer.linear(left)[:, :, None]
    )
    torch.testing.assert_close(layer(x, y, None, None), expected)


@pytest.mark.parametrize("is_train", [False, True])
def test_mixture_of_softmaxes(is_train):
    head = LabelHead(width=4, n_classes=6, n_mixtures=3, dropout=0).train(is_train)
    x = torch.randn(700, 4, requires_grad=True)
    gates = head.gates(x).sigmoid()
    shares = (gates / gates.sum(1, keepdim=True)).split(1, 1)
    parts = [head.output(part).softmax(1) for part in head.components(x).tanh().split(4, 1)]
    expected = sum(share * part for share, part in zip(shares, parts, strict=True)).log()
    torch.testing.assert_close(head(x), expected)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), x) for y in (head(x), expected)))


def test_smoothed_focal_loss():
    probabilities, right = [0.1, 0.4, 0.3, 0.2], [False, True, True, False]
    target = [0.1 / 3, 0.45, 0.45, 0.1 / 3]
    pairs = list(zip(target, probabilities, strict=True))
    expected = -((1 - sum(y * p for y, p in pairs)) ** 2) * sum(y * math.log(p) for y, p in pairs)
    inputs = torch.tensor(probabilities).log(), torch.tensor(right)
    published = LossSettings(label_target="shared", label_smoothing=0.1, focal_power=2)
    assert label_loss(*inputs, published).item() == pytest.approx(expected)
    assert label_loss(*inputs, LossSettings()).item() == pytest.approx(-math.log(0.7))


def test_layers_are_mixed_then_summed_over_subwords():
    mix, layers = LayerMix(n_layers=3, width=4, dropout=0), torch.randn(3, 3, 4)
    torch.nn.init.normal_(mix.scores)
    mixed = torch.einsum("l,plw->pw", mix.scores.softmax(0), mix.norm(layers))
    expected = torch.stack([mixed[0] + mixed[1], torch.zeros(4), mixed[2]])
    torch.testing.assert_close(mix([Encoding(layers, [[7, 8], [], [9]])]), expected)


def test_layer_dropout_always_leaves_a_layer():
    mix = LayerMix(n_layers=2, width=4, dropout=0.9)
    outputs = mix([Encoding(torch.randn(1, 2, 4), [[7]])] * 50)
    assert outputs.isfinite().all()
    assert len(outputs.unique(dim=0)) == 3


@pytest.mark.parametrize("seed", range(20))
def test_ties_take_the_order_with_the_least_edge_loss(seed):
    rng = np.random.default_rng(seed)
    logits, twins = rng.normal(size=(7, 7)).astype(np.float32), [[0, 2, 5], [3, 6]]
    edges = np.argwhere((rng.random((7, 7)) < 0.25) & ~np.eye(7, dtype=bool))

    def loss(order):
        linked = np.zeros((7, 7))
        linked[order[edges[:, 0]], order[edges[:, 1]]] = 1
        return (np.logaddexp(0, logits) - linked * logits).sum()

    def every_order():
        for first, second in product(*map(permutations, twins)):
            order = np.arange(7)
            order[twins[0] + twins[1]] = first + second
            yield order

    assert loss(break_ties(logits, edges, twins, 2048)) == pytest.approx(
        min(map(loss, every_order()))
    )
    greedy = break_ties(logits, edges, twins, 2)
    assert any((greedy == order).all() for order in every_order())


def test_a_large_group_of_twins_is_placed_greedily():
    places = np.random.default_rng(0).permutation(12)
    logits = np.zeros((24, 24), np.float32)
    logits[places, np.arange(12, 24)] = 5
    edges = np.array([(i, 12 + i) for i in range(12)])
    assert break_ties(logits, edges, [list(range(12))], 2048)[:12].tolist() == places.tolist()


def test_gradnorm_raises_the_weight_of_a_weak_gradient():
    balance, shared = GradNorm(2), torch.ones(3, requires_grad=True)
    losses = [10 * shared.sum(), shared.sum()]
    balance.observe(torch.stack(losses).detach(), 1)
    balance.backward(losses, [shared], alpha=1.5, interval=2)
    assert balance.weights.grad.tolist() == pytest.approx([10 * 3**0.5, -(3**0.5)])
    assert shared.grad is None
    seen = []
    for _ in range(2):
        balance.backward([2 * loss for loss in losses], [shared], alpha=1.5, interval=2)
        seen.append(balance.norms[1].item())
    assert seen == pytest.approx([3**0.5, 2 * 3**0.5])


def test_the_published_schedule():
    rate = Schedule(peak=6e-5, delay=2000, warmup=6000, decay="inverse_sqrt", total_steps=0)
    assert [rate(step) for step in (1, 2000, 5000, 8000, 26000)] == pytest.approx(
        [0, 0, 3e-5, 6e-5, 3e-5]
    )


def test_median_clipping_starts_at_a_tenth():
    parameter = torch.nn.Parameter(torch.zeros(4))
    options = {"weight_decay": 0.0, "betas": (0.0, 0.0), "eps": 1.0, "clipping": "median"}
    group = ParameterGroup([parameter], Schedule(1.0, 0, 0, "linear", 0), **options)
    parameter.grad = torch.full((4,), 50.0)
    group.step()
    assert parameter.tolist() == pytest.approx([-0.05 / 1.05] * 4, rel=1e-4)


def test_a_sentence_past_the_encoders_positions_keeps_every_subword(tiny_encoder):
    encoder = Encoder.pretrained(str(tiny_encoder), {}, 6).eval()
    long, short = tokenize("abcdef " * 40), tokenize("ab </s> [SEP]")
    together, alone = encoder([long, short], 1000), encoder([short], 1000)
    assert together[0].layers.shape == (240, 3, 32)
    torch.testing.assert_close(together[1].layers, alone[0].layers)
    assert all(encoder.tokenizer.token_to_id("[SEP]") not in ids for ids in alone[0].pieces)


def test_int8_weights_are_close_and_a_quarter_of_the_size(tiny_encoder):
    wide = {"intermediate_size": 4096, "ignore_mismatched_sizes": True}
    encoder = Encoder.pretrained(str(tiny_encoder), wide, 6)
    data = weights.dumps(encoder, int8=True)
    assert len(data) < 0.4 * len(weights.dumps(encoder))
    for name, tensor in weights.loads(Encoder, data)[0].state_dict().items():
        original = encoder.state_dict()[name]
        assert (tensor - original).abs().max() <= original.abs().max() / 250


@pytest.mark.parametrize(
    "kind", ["bert", "camembert", "roberta", "xlm-roberta", "distilbert", "electra"]
)
def test_a_batch_gives_the_layers_of_the_plain_transformer(tiny_encoder, tmp_path, kind):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = AutoConfig.for_model(kind, vocab_size=200, initializer_range=0.5, **sizes)
    plain = AutoModel.from_config(config).eval()
    plain.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    texts = ["the cat and the dog", "not", "a b"]
    inputs = [torch.tensor([tokenizer.encode(text)]) for text in texts]
    states = [plain(ids, output_hidden_states=True).hidden_states[1:] for ids in inputs]
    encoder, _ = weights.loads(Encoder, weights.dumps(Encoder.pretrained(str(tmp_path), {}, 6)))
    encodings = encoder.eval()([tokenize(text) for text in texts], 1000)
    for encoding, own in zip(encodings, states, strict=True):
        expected = torch.stack(own, 2)[0, 1:-1]
        torch.testing.assert_close(encoding.layers, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(333, 301)
    dropped = Dropout(rate)(ones)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    for lane in range(4):
        assert (dropped.flatten()[lane::4] == 0).float().mean() == pytest.approx(rate, abs=0.01)
    assert Dropout(rate).eval()(ones).equal(ones)


@pytest.mark.parametrize("vnni", [None, True, False])
def test_int8_layers_are_close_to_float32_row_by_row(vnni):
    if vnni is not None and not torch.cpu.get_capabilities().get("avx_vnni" if vnni else "avx2"):
        pytest.skip("needs those instructions")
    torch.manual_seed(0)
    plain = torch.nn.Linear(96, 40)
    layer = int8.Linear(plain) if vnni is None else int8.Avx2Linear(plain, has_vnni=vnni)
    x = torch.randn(2, 4, 96) * torch.tensor([0, 1e-3, 1, 1e3])[:, None]
    with torch.no_grad():
        errors = (layer(x) - plain(x)).norm(dim=2)
        assert (errors <= 0.02 * (plain(x) - plain.bias).norm(dim=2)).all()
        assert layer(x[:1, 2]).equal(layer(x)[:1, 2])


@pytest.mark.parametrize("lengths", [[3, 5], [90, 120, 150]], ids=["kept", "recomputed"])
def test_attention_has_the_gradients_of_each_sequence_alone(lengths):
    inputs = [torch.randn(sum(lengths), 12, 64, requires_grad=True) for _ in range(3)]
    packing = Packing(lengths, torch.device("cpu"))
    sequences = zip(*(x.transpose(0, 1).split(lengths, 1) for x in inputs), strict=True)
    parts = [(q @ k.mT / 8).softmax(2) @ v for q, k, v in sequences]
    outputs = attend(*inputs, packing, packing, 0.0), torch.cat(parts, 1).transpose(0, 1)
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(*(torch.autograd.grad(y.sin().sum(), inputs) for y in outputs))


def test_recomputed_attention_drops_the_same_cells():
    query, key, value = (torch.randn(360, 12, 64, requires_grad=True) for _ in range(3))
    packing = Packing([90, 120, 150], torch.device("cpu"))
    total = (attend(query, key, value, packing, packing, 0.5) * torch.randn(360, 12, 64)).sum()
    [gradient] = torch.autograd.grad(total, value)
    # The output is linear in the values, under one choice of dropped cells.
    assert (gradient * value).sum().item() == pytest.approx(total.item(), abs=0.01)

"""Graphs of the project's own sentences, model-labelled, in a notation that is short to write."""

import random
import re

import spacy

from spacy_perin import Edge, Graph, Node
from spacy_perin.pipeline import lookup

lookup.install()
NLP = spacy.blank("en")


def build(framework, text, nodes):
    """Nodes are parted by `;` and the first is the top: `name label [words] key=value ROLE>name`.

    The label `.` is none, `[a|b]` is two anchors, and `ROLE*remote>name` has an attribute.
    """
    graph = Graph("1", text, framework, tops=[0])
    specs = [re.findall(r"\[.*?\]|\S+", spec) for spec in nodes.split(";")]
    ids = {spec[0]: id for id, spec in enumerate(specs)}
    for id, (_, label, *fields) in enumerate(specs):
        graph.nodes.append(node := Node(id, None if label == "." else label))
        for field in fields:
            if field.startswith("["):
                for words in field[1:-1].split("|"):
                    pattern = re.escape(words)
                    found = re.search(rf"\b{pattern}(?!\w)", text) or re.search(pattern, text)
                    node.anchors.append(found.span())
            elif ">" in field:
                role, target = field.split(">")
                role, *flags = role.split("*")
                graph.edges.append(Edge(id, ids[target], role or None, dict.fromkeys(flags, True)))
            else:
                node.properties.update([field.split("=")])
    return graph


def on_doc(*graphs):
    """A Doc of the graphs' sentences, which holds them."""
    doc = NLP(" ".join(graph.input for graph in graphs))
    start = 0
    for graph in graphs:
        sentence = doc.char_span(start, start + len(graph.input))
        for token in sentence:
            token.is_sent_start = token.i == sentence.start
        sentence._.graph = graph
        start = sentence.end_char + 1
    return doc


def random_graph(seed, framework=None, labels="abc", roles=("A", "B")):
    """Any small graph: with cycles, loops, parallel edges, islands and overlapping anchors."""
    rng = random.Random(seed)
    ids = rng.sample(range(30), rng.randint(1, 7))
    graph = Graph(str(seed), "one two not four no six", framework, tops=ids[: rng.randint(0, 2)])
    words = [match.span() for match in re.finditer(r"\w+", graph.input)]
    for id in ids:
        anchors = rng.sample(words, rng.choice([0, 1, 1, 2]))
        properties = rng.choice([{}, {"sempos": "v", "pos": "VB"}, {"TENSE": "past"}])
        graph.nodes.append(Node(id, rng.choice(labels), properties, anchors))
    for _ in range(rng.randint(0, 12)):
        graph.edges.append(Edge(rng.choice(ids), rng.choice(ids), rng.choice(roles)))
    return graph


def wants():
    return build(
        "eds",
        "Kim wants to buy a red bike.",
        """want _want_v_1 [wants] TENSE=pres ARG1>kim ARG2>buy; q proper_q [Kim] BV>kim;
        kim named [Kim] CARG=Kim; buy _buy_v_1 [buy] ARG1>kim ARG2>bike; a _a_q [a] BV>bike;
        red _red_a_1 [red] ARG1>bike; bike _bike_n_1 [bike]""",
    )


def relative():
    return build(
        "eds",
        "The toy shop that Ada sold did not open in May.",
        """not neg [not] ARG1>open; the _the_q [The] BV>shop;
        c compound [toy shop] ARG1>shop ARG2>toy; toy _toy_n_1 [toy]; shop _shop_n_1 [shop];
        ada named [Ada] CARG=Ada; sell _sell_v_1 [sold] TENSE=past ARG1>ada ARG2>shop;
        open _open_v_1 [open] TENSE=past ARG1>shop; in _in_p_temp [in] ARG1>open ARG2>may;
        may mofy [May] CARG=May""",
    )

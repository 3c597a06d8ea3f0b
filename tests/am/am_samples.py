"""Model-labelled sentences in the style of DM, PAS and PSD, and an oracle for evaluation."""

from itertools import count

from spacy_perin import am
from spacy_perin.graph import Edge, Graph, Node

BANKS = ("dm", "pas", "psd")

# Words are form/tag or form/tag/lemma. Edges are origin:label:destination, and ^ marks a top.
PARALLEL = {
    "determiners": (
        "The/DT owl/NN hoots/VBZ",
        "^hoots The:BV:owl hoots:ARG1:owl",
        "^hoots The:det_ARG1:owl hoots:verb_ARG1:owl",
        "^hoots hoots:ACT-arg:owl",
    ),
    "auxiliaries": (
        "Owls/NNS have/VBP hooted/VBN",
        "^hooted hooted:ARG1:Owls",
        "^hooted have:aux_ARG1:Owls have:aux_ARG2:hooted hooted:verb_ARG1:Owls",
        "^hooted hooted:ACT-arg:Owls",
    ),
    "modal": (
        "Owls/NNS will/MD hoot/VB",
        "^hoot hoot:ARG1:Owls",
        "^hoot will:aux_ARG1:Owls will:aux_ARG2:hoot hoot:verb_ARG1:Owls",
        "^hoot hoot:ACT-arg:Owls",
    ),
    "adjunct": (
        "Owls/NNS nest/VBP in/IN barns/NNS",
        "^nest nest:ARG1:Owls in:ARG1:nest in:ARG2:barns",
        "^nest nest:verb_ARG1:Owls in:prep_ARG1:nest in:prep_ARG2:barns",
        "^nest nest:ACT-arg:Owls nest:LOC:barns",
    ),
    "complement": (
        "Owls/NNS rely/VBP on/IN mice/NNS",
        "^rely rely:ARG1:Owls rely:ARG2:mice",
        "^rely rely:verb_ARG1:Owls on:prep_ARG1:rely on:prep_ARG2:mice",
        "^rely rely:ACT-arg:Owls rely:PAT-arg:mice",
    ),
    "coordination": (
        "Owls/NNS hoot/VBP and/CC hunt/VBP",
        "^hoot hoot:ARG1:Owls hunt:ARG1:Owls hoot:_and_c:hunt",
        "^and hoot:verb_ARG1:Owls hunt:verb_ARG1:Owls and:coord_ARG1:hoot and:coord_ARG2:hunt",
        "^hoot ^hunt hoot:ACT-arg:Owls hunt:ACT-arg:Owls and:CONJ.member:hoot and:CONJ.member:hunt",
    ),
    "second conjunct first": (
        "Owls/NNS hoot/VBP and/CC hunt/VBP",
        "^hunt hoot:ARG1:Owls hunt:ARG1:Owls hoot:_and_c:hunt",
        "^and hoot:verb_ARG1:Owls hunt:verb_ARG1:Owls and:coord_ARG1:hoot and:coord_ARG2:hunt",
        "^hoot ^hunt hoot:ACT-arg:Owls hunt:ACT-arg:Owls and:CONJ.member:hoot and:CONJ.member:hunt",
    ),
    "copula": (
        "Owls/NNS are/VBP/be wise/JJ",
        "^wise wise:ARG1:Owls",
        "^are are:verb_ARG1:Owls are:verb_ARG2:wise wise:adj_ARG1:Owls",
        "^are are:ACT-arg:Owls are:PAT-arg:wise",
    ),
    "negation": (
        "Owls/NNS never/RB swim/VBP",
        "^never never:neg:swim swim:ARG1:Owls",
        "^swim never:adj_ARG1:swim swim:verb_ARG1:Owls",
        "^swim swim:RHEM:never swim:ACT-arg:Owls",
    ),
    "punctuation": (
        "Owls/NNS ,/, hunt/VB ./.",
        "^hunt hunt:ARG1:Owls",
        "^hunt ,:punct_ARG1:Owls hunt:verb_ARG1:Owls .:punct_ARG1:hunt",
        "^hunt hunt:ACT-arg:Owls",
    ),
}


def graph(words, relations, framework="dm", id="1"):
    """A graph over words whose forms all differ."""
    rows = [word.split("/") for word in words.split()]
    forms = [row[0] for row in rows]
    result = Graph(id, " ".join(forms), framework, 0)
    for relation in relations.split():
        if relation.startswith("^"):
            result.tops.append(forms.index(relation[1:]))
        else:
            a, label, b = relation.split(":")
            result.edges.append(Edge(forms.index(a), forms.index(b), label))
    result.tops.sort()
    result.edges.sort(key=lambda edge: (edge.source, edge.target, edge.label))
    for i in sorted({*result.tops, *(end for e in result.edges for end in (e.source, e.target))}):
        start = sum(len(form) + 1 for form in forms[:i])
        properties = {"pos": rows[i][1]} if rows[i][1:] else {}
        label = rows[i][2] if rows[i][2:] else forms[i]
        result.nodes.append(Node(i, label, properties, [(start, start + len(forms[i]))]))
    return result


def graphs(name):
    words, *relations = PARALLEL[name]
    return [graph(words, r, bank, name) for r, bank in zip(relations, BANKS, strict=True)]


def corpora():
    """Every sample, as three lists of graphs."""
    return [list(bank) for bank in zip(*map(graphs, PARALLEL), strict=True)]


def attachments(tree):
    """`word OPERATION head` for each word in use."""
    return [f"{w.form} {w.operation} {tree[w.head].form}" for w in tree.words if w.head]


def relations(graph):
    edges = {(edge.source, edge.label, edge.target) for edge in graph.edges}
    return edges | {(None, "top", top) for top in graph.tops}


def relations_by_definition(tree):
    """Apply and modify as the papers define them, one at a time, on explicit as-graphs."""
    fresh = count(len(tree.tokens))

    def merge(edges, same):
        return {(same.get(a, a), label, same.get(b, b)) for a, label, b in edges}

    def build(position):
        constant = tree[position].constant
        slots = {source: next(fresh) for source in constant.type.sources}
        requests = set(constant.type.edges)
        nodes = slots | {am.LEX: position - 1}
        root, edges = nodes[constant.root], merge(constant.edges, nodes)
        for child in tree.children(position, "MOD"):
            _, open_slots, more = build(child)
            same = {open_slots.pop(tree[child].source): root}
            edges |= merge(more, same | {node: slots[x] for x, node in open_slots.items()})
        waiting = tree.arguments(position)
        while waiting:
            source = next(a for a in waiting if all(a != b for _, _, b in requests))
            filler, open_slots, more = build(waiting.pop(source))
            same = {open_slots.pop(x): slots[b] for a, x, b in requests if a == source}
            assert not open_slots
            filled = {slots.pop(source): same.get(filler, filler)}
            root, edges = filled.get(root, root), merge(edges, filled) | merge(more, same)
            requests = {request for request in requests if request[0] != source}
        return root, slots, edges

    root, open_slots, edges = build(len(tree.tokens))
    assert not open_slots
    tops = {(None, "top", b) for a, label, b in edges if (a, label) == (root, "art-snt1")}
    return tops | {edge for edge in edges if edge[0] != root}

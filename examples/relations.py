"""Who acquired whom, whichever way the sentence puts it.

Usage: python examples/relations.py [TEXT]
"""

import sys

import spacy

from spacy_perin import GraphMatcher

TEXT = (
    "Acme acquired Globex. The bakery was acquired by Initech. "
    "The company that Google bought makes toys. Vandelay did not buy the factory."
)

nlp = spacy.blank("en")
nlp.add_pipe("semantic_graph")

matcher = GraphMatcher()
matcher.add("deal", ["(verb / acquire|buy :ARG1 (buyer) :ARG2 (target))"])

for match in matcher(nlp(" ".join(sys.argv[1:]) or TEXT)):
    if not match["verb"].node.negated:
        print(match["buyer"].span, "->", match["target"].span)

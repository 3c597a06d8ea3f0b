"""Which events does a text assert, and which does it deny?

Usage: python examples/negation.py [TEXT]
"""

import sys

import spacy

TEXT = (
    "The nurse called the doctor. The patient did not take the medicine. "
    "Nobody signed the form. The room is not warm."
)

nlp = spacy.blank("en")
nlp.add_pipe("semantic_graph")

for predicate in nlp(" ".join(sys.argv[1:]) or TEXT)._.graph.predicates():
    participants = [argument.text for argument in predicate.arguments if argument.core]
    print("no " if predicate.negated else "yes", f"{predicate.span}:", " | ".join(participants))

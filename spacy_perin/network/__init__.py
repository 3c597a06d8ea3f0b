"""PERIN (Samuel and Straka 2020) as plain PyTorch. Nothing here knows spaCy.

Shapes use B for sentences, T for tokens, Q for queries and N for nodes. In a mask, True marks
a real position and False marks padding.
"""

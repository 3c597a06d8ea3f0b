"""Relative label rules (Samuel and Straka 2020): labels as rewrites of the anchored words."""

from spacy_perin.rules.candidates import RuleSettings, candidates
from spacy_perin.rules.placement import places
from spacy_perin.rules.rule import Phrase, Rule
from spacy_perin.rules.ruleset import Case, RuleSet

__all__ = ["Case", "Phrase", "Rule", "RuleSet", "RuleSettings", "candidates", "places"]

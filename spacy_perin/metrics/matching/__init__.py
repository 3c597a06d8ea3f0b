"""The one-to-one node mapping under which two graphs share the most facts.

This is the search behind the MRP metric and Smatch; it knows nothing of either. The problem is
NP-hard, so `match` tries three methods of rising cost and stops at the first proof.
"""

from ._facts import Fact, Facts, Match, Restriction
from ._search import fits_in_memory, match

__all__ = ["Fact", "Facts", "Match", "Restriction", "fits_in_memory", "match"]

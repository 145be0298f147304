"""Proves a rule's properties for every level, from the rule's decision tree.

`pixcol._trace` makes that tree, so read its docstring first.

`facts` describes a level of which only some answers are known, and tries every way of giving the
others. `steps` runs the rule in such a level. `claims` holds each property twice: as a claim
about one step, and as its definition for a whole move. `prover` puts those together, and `witness`
builds a real level for each failure.
"""

from pixcol.testing._prove.prover import prove

__all__ = ["prove"]

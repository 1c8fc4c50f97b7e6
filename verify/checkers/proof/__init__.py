"""Proving a claim: SymPy states it, z3 and ball arithmetic decide it, and mpmath gives a second opinion.

Only `domains`, `hypotheses` and `method` load when a claim is declared.
"""

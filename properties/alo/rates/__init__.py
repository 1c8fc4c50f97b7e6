"""The ALO paper's statements about random designs: its rates, tails and moments.

`designs`, `models` and `conditioned` hold the generators, which any claim may use.
"""

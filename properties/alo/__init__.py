"""Bellec, *Simultaneous analysis of approximate leave-one-out cross-validation and mean-field inference*,
arXiv:2501.02624.
"""

"""Qian and Xu, *Leave-One-Out Prediction for General Hypothesis Classes*, arXiv:2603.02043."""

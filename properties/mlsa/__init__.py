"""Qian and Xu, *Leave-One-Out Prediction for General Hypothesis Classes*, arXiv:2603.02043."""

from verify import paper

paper(
    "mlsa",
    title="Leave-One-Out Prediction for General Hypothesis Classes",
    authors="Qian and Xu",
    link="https://arxiv.org/abs/2603.02043",
)

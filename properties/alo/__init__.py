"""The ALO-CV paper, filed by statement. `support` holds what several statements share."""

from verify import paper

paper(
    "alo",
    title="Simultaneous analysis of approximate leave-one-out cross-validation and mean-field inference",
    authors="Bellec",
    link="https://arxiv.org/abs/2501.02624",
)

"""Side conditions that several statistical claims share."""

TEST_FUNCTION = "The condition on g is read as sup_y |g(x, y) - g(x', y)| ≤ |x - x'|(1 + |x| + |x'|)."
HALF_SQUARE = "The loss in (2.1) is read as ‖y - Xb‖²/2."
IN_MEAN = "The mean is tested; by Markov's inequality its rate gives the same rate in probability."
NO_LOGARITHM = "The polylog is taken to have log power 0, which is stronger than the statement."
ROOT_N = "The paper states no rate here; n^(-1/2) is tested."
OBSERVABLE = (
    "The limiting scalars, which the paper does not give, are replaced by their values on the sample."
)
STRONGLY_CONVEX = "ν ≥ μ‖Σ‖_op, which gives the strong convexity (1.10)."
AVERAGED_EVENT = "The event E is drawn from its own law: we condition on X(I - P) and (I - Q)X."
ONE_FAMILY = "One μ, one δ and one Σ are tried, so the way in which the bound depends on them is not tested."

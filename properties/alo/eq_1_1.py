"""(1.1): the penalised estimator b̂, as `verify.reference.alo.fit` computes it."""

from verify import Conclusion, enumerated, shrunk, statement

from .support.public_calls import must_answer
from .support.public_cases import EVERY_OPTION, IN_FLOATS, KKT_IN_FLOATS, Recipe, fit_calls

statement(
    "alo/eq-1.1",
    name="Penalised estimator",
    title="The library's fit minimises the sum of the losses plus the penalty",
)


@enumerated(
    "alo/eq-1.1",
    cases=fit_calls,
    role="ours",
    controls=[shrunk(0.9999, only="KKT"), shrunk(0.9999, only="fitted values")],
    conditions=[EVERY_OPTION, IN_FLOATS, KKT_IN_FLOATS],
    latex=r"-\sum_iw_ix_iL'_{y_i}(x_i^T\hat b)\in\partial R(\hat b)",
)
@must_answer
def minimiser(recipe: Recipe) -> Conclusion:
    """The b̂ that `fit` returns meets the KKT conditions of (1.1), which by convexity make it a minimiser."""
    call = recipe.call()
    fit = call.fit()
    return {
        "KKT": call.kkt_conditions(fit.coefficients, fit.intercept),
        "fitted values": call.agrees(fit.linear_predictor, call.X @ fit.coefficients + fit.intercept),
        "support": call.agrees(fit.support, call.support(fit.coefficients)),
    }

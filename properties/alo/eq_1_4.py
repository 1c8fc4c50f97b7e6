"""(1.4) and (1.5): exact leave-one-out, as `loo_predict` computes it."""

from verify import Conclusion, enumerated, loo_predict, shrunk, statement

from .support.public_calls import lopsided_error, must_answer
from .support.public_cases import EVERY_OPTION, IN_FLOATS, KKT_IN_FLOATS, Recipe, fit_calls

statement(
    "alo/eq-1.4",
    name="Exact leave-one-out",
    title="loo_predict predicts each row from a true refit without that row",
)


@enumerated(
    "alo/eq-1.4",
    cases=fit_calls,
    role="ours",
    controls=[shrunk(0.9999, only="KKT without row 0"), shrunk(0.9999, only="loo_predict")],
    conditions=[
        EVERY_OPTION,
        IN_FLOATS,
        KKT_IN_FLOATS,
        "A smooth penalty is tried through `fit` alone, which takes it.",
    ],
    latex=r"b^i=\operatorname{argmin}_b\sum_{l\ne i}w_lL_{y_l}(x_l^Tb)+R(b),\quad"
    r"\operatorname{LOO}=\frac1n\sum_ig(x_i^Tb^i,y_i)",
)
@must_answer
def refits(recipe: Recipe) -> Conclusion:
    """`loo_predict` returns x_i'b^i, where b^i meets the KKT conditions of the problem without row i and with
    the same penalty. `Fit.loo_risk` is the mean (1.5) of g at these predictions.
    """
    call = recipe.call()
    X, y, fit = call.X, call.y, call.fit()
    b, b0 = fit.loo_coefficients, fit.loo_intercepts
    predictions = (X * b).sum(axis=1) + b0
    relations = {f"KKT without row {i}": call.without(i).kkt_conditions(b[i], b0[i]) for i in range(len(y))}
    relations["Fit.loo_predictions"] = call.agrees(fit.loo_predictions, predictions)
    relations["(1.5)"] = call.agrees(fit.loo_risk(lopsided_error), lopsided_error(predictions, y).mean())
    if recipe.penalty != "smooth":
        # Two rows are refitted one by one, and more than two in a batch.
        rows = [7, 2] if recipe.seed % 3 else [7, 2, 11, 2, 0]
        relations["loo_predict"] = call.agrees(loo_predict(X, y, **call.options), predictions)
        relations["chosen rows"] = call.agrees(
            loo_predict(X, y, rows=rows, **call.options), predictions[rows]
        )
    return relations

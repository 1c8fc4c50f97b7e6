"""The estimate (1.18) of the mean-field weight."""

from verify import control
from verify.statistical import rate_claim

from .models import LOGISTIC, ROBUST, Sample
from .readings import IN_MEAN, ROOT_N

for part, model, neighbour in [
    ("", ROBUST, control("the denominator is tr D", share=0)),
    ("/logistic", LOGISTIC, control("the numerator lacks D", power=0)),
]:

    @rate_claim(
        f"alo/eq-1.18{part}",
        exponent=-1 / 2,
        given=model,
        replicates=56,
        controls=[neighbour],
        conditions=[ROOT_N, IN_MEAN, "Where D = 0 the right side is 0/0, and is taken to be 0."],
        latex=r"\operatorname{tr}[\Sigma\hat A]\approx"
        r"\frac{\operatorname{tr}[X\hat AX^TD]}{\operatorname{tr}[D-DX\hat AX^TD]}",
    )
    def observable_weight(sample: Sample, *, share: float = 1, power: float = 1) -> float:
        """tr[ΣÂ] is close to tr[XÂX'D] / tr[D - DXÂX'D], which needs no knowledge of Σ."""
        D, h = sample.fit.second_derivatives, sample.fit.quadratic_forms
        estimate = float(D**power @ h / (D @ (1 - share * D * h))) if D.any() else 0.0
        return abs(sample.gamma - estimate)

"""ALO-CV and exact leave-one-out for penalised linear models. docs/reference-alo.md is the manual."""

from . import literal
from .curvature import a_hat
from .fitted import Fit
from .fitting import alo_predict, fit, loo_predict
from .penalties import SmoothPenalty

__all__ = ["Fit", "SmoothPenalty", "a_hat", "alo_predict", "fit", "literal", "loo_predict"]

"""MLSA for logistic regression (Section 7 of the MLSA paper)."""

from .optimum import Optimum, constrained_optimum, leave_one_out_optima
from .predict import LogisticPrediction, level_predictions, level_volumes, logistic_mlsa_predict
from .problem import Estimate, LogisticProblem, logistic_problem

__all__ = [
    "Estimate",
    "LogisticPrediction",
    "LogisticProblem",
    "Optimum",
    "constrained_optimum",
    "leave_one_out_optima",
    "level_predictions",
    "level_volumes",
    "logistic_mlsa_predict",
    "logistic_problem",
]

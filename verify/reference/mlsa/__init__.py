"""Median of Level-Set Aggregation (Algorithm 1 of the MLSA paper), and VC classes to run it on."""

from .algorithm import leave_one_out_level_sets, level_predictions, level_sets, mlsa_predict
from .classes import distinct, halfplanes, intervals, rectangles, stumps, thresholds
from .cut_class import CutRisks, stump_risks, threshold_risks
from .cuts import mlsa_predict_stumps, mlsa_predict_thresholds
from .dimension import stumps_vc_bound, vc_dimension
from .log_ratio import LogRatio
from .loss import losses, risks
from .median import median_of_levels
from .smoothing import smooth

__all__ = [
    "CutRisks",
    "LogRatio",
    "distinct",
    "halfplanes",
    "intervals",
    "leave_one_out_level_sets",
    "level_predictions",
    "level_sets",
    "losses",
    "median_of_levels",
    "mlsa_predict",
    "mlsa_predict_stumps",
    "mlsa_predict_thresholds",
    "rectangles",
    "risks",
    "smooth",
    "stump_risks",
    "stumps",
    "stumps_vc_bound",
    "threshold_risks",
    "thresholds",
    "vc_dimension",
]

"""Bad input raises InputError with its cause, in floats and in exact numbers."""

from fractions import Fraction

import numpy as np
import pytest

from verify.errors import InputError
from verify.reference import mlsa
from verify.reference.mlsa import LogRatio

GOOD = {"predictions": [[0, 1], [1, 1]], "y": [0, 1], "loss": "square", "grid": [1, 2]}
ONE = Fraction(1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"predictions": [0, 1]}, "matrix"),
        ({"predictions": np.zeros((0, 2))}, "non-empty"),
        ({"predictions": [[0, 1], [1]]}, "rectangular"),
        ({"predictions": [["0", "1"]]}, "real numbers"),
        ({"predictions": [[0, 1j]]}, "real numbers"),
        ({"predictions": [[0, None]]}, "real numbers"),
        ({"predictions": [[0, np.nan]]}, "NaN"),
        ({"predictions": [[0, -np.inf]]}, "finite"),
        ({"predictions": [[ONE, np.nan]]}, "NaN"),
        ({"predictions": [[0, 1e200]]}, "at most 1e"),
        ({"predictions": [[0, 2**53 + 1]]}, "at most 9"),
        ({"predictions": np.ma.masked_equal([[0, 1]], 1)}, "masked"),
        ({"predictions": [[0, 2]], "loss": "zero_one"}, "0 or 1; found 2"),
        ({"predictions": [[0, 0.5]], "loss": "zero_one"}, "0 or 1; found 0.5"),
        ({"predictions": [[0, np.nan]], "loss": "zero_one"}, "NaN"),
        ({"predictions": [[ONE, ONE / 2]], "loss": "zero_one"}, "0 or 1; found 1/2"),
        ({"predictions": [[1, -0.5]], "y": None, "loss": "log"}, "negative"),
        ({"predictions": [[1, np.nan]], "y": None, "loss": "log"}, "NaN"),
        ({"predictions": [[1, np.inf]], "y": None, "loss": "log"}, "finite"),
        ({"y": [0, 1, 1]}, "one label per column"),
        ({"y": [[0], [1]]}, "one label per column"),
        ({"y": [0, np.nan]}, "NaN"),
        ({"y": None}, "needs labels"),
        ({"y": [-1, 1], "loss": "zero_one"}, "0 or 1; found -1"),
        ({"loss": "log"}, "y=None"),
        ({"loss": "hinge"}, "unknown loss"),
        ({"median": "mean"}, "unknown median"),
        ({"grid": []}, "empty"),
        ({"grid": 3}, "sequence"),
        ({"grid": [1, np.nan]}, "NaN"),
        ({"grid": [ONE, np.inf]}, "finite"),
        ({"grid": [2, 1]}, "increasing"),
        ({"grid": [1, 1]}, "increasing"),
        ({"grid": [ONE + Fraction(1, 10**30), ONE]}, "increasing"),
        ({"grid": [-1, 1]}, "negative"),
        ({"grid": [-Fraction(1, 10**400), 1]}, "negative"),
        ({"grid": [LogRatio(2)]}, "LogRatio"),
        ({"counts": [1]}, "per column"),
        ({"counts": [1, 0]}, "at least 1"),
        ({"counts": [1, 1.5]}, "whole"),
        ({"counts": [1, np.nan]}, "whole"),
        ({"counts": [1, 3 * ONE / 2]}, "whole"),
        ({"counts": [1, 10**400]}, "at most"),
        ({"copies": [1, 1, 1]}, "per row"),
        ({"copies": [2**52, 1]}, "total at most"),
    ],
)
def test_mlsa_predict(change, cause):
    with pytest.raises(InputError, match=cause):
        mlsa.mlsa_predict(**GOOD | change)


@pytest.mark.parametrize("loss", ["square", "absolute"])
@pytest.mark.parametrize("where", [(0, 0), (402, 77), (-1, -1)])
def test_one_nan_anywhere_in_a_large_table(loss, where):
    table = np.zeros((503, 301))
    table[where] = np.nan
    with pytest.raises(InputError, match="NaN"):
        mlsa.mlsa_predict(table, np.zeros(301), loss=loss, grid=[1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mlsa.losses([1, 2], [1, 2, 3], loss="square"), "broadcast"),
        (lambda: mlsa.risks([[np.nan]], [1], loss="square"), "NaN"),
        (lambda: mlsa.level_sets([[np.nan]], [1], loss="square", grid=[-1]), "NaN"),
        (lambda: mlsa.median_of_levels(np.zeros((0, 3))), "at least one row"),
        (lambda: mlsa.smooth([[0.5, 0.6]], 0.1), "mass function"),
        (lambda: mlsa.smooth([[0.5, 0.5]], 2), "epsilon"),
        (lambda: LogRatio(0), "positive"),
        (lambda: mlsa.thresholds([[1, 2]]), "vector"),
        (lambda: mlsa.stumps([[np.nan]]), "NaN"),
        (lambda: mlsa.halfplanes([[1, 2, 3]]), "two features"),
        (lambda: mlsa.intervals(np.arange(10**5)), "limit"),
        (lambda: mlsa.rectangles(np.arange(600).reshape(300, 2)), "limit"),
        (lambda: mlsa.distinct([[0, 2]]), "0 or 1"),
        (lambda: mlsa.stumps_vc_bound(0), "positive integer"),
        (lambda: mlsa.mlsa_predict_stumps([[1], [2]], [0], grid=[1]), "one label per point"),
        (lambda: mlsa.mlsa_predict_thresholds([1, 2], [0, 2], grid=[1]), "0 or 1"),
    ],
)
def test_other_functions(call, cause):
    with pytest.raises(InputError, match=cause):
        call()

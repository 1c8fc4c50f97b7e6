"""The audit finds by itself what is known of these libraries. A missing library fails; it does not skip."""

import numpy as np
import pytest
from peers.table import PEERS, REPORT, audited, checks, page


def faults(name):
    return [entry["fault"] for entry in checks(PEERS[name])["agreement"].details["diagnosis"]]


@pytest.mark.parametrize("name", ["refits", "randalo-plain", "press", "one-step"])
def test_right_peers_pass(name):
    report = audited(PEERS[name])
    assert report.passed, report.headline


def test_randalo_leaves_the_intercept_out_of_the_leverage():
    assert faults("randalo") == ["intercept-left-out"]


def test_ridge_cv_passes_by_default_and_loses_precision_under_stress():
    results = checks(PEERS["ridge-cv"])
    assert [name for name, result in results.items() if not result.as_expected] == ["stress"]
    assert results["stress"].verdict == "refuted"
    assert np.abs(results["stress"].details["input"]["X"]).max() > 1e4


def test_glmnet_default_family_rescales_the_ridge_term():
    assert faults("glmnet") == ["ridge-over-sd"]
    assert checks(PEERS["glmnet"])["units"].verdict == "refuted"


def test_glmnet_family_object_only_drops_constant_columns():
    assert faults("glmnet-object") == ["constant-columns-dropped"]
    assert checks(PEERS["glmnet-object"])["units"].verdict == "survived"


def test_statsmodels_gives_a_number_where_none_is_defined():
    assert audited(PEERS["press"]).extra["leverage_one"].startswith("It returns")


def test_the_committed_table_is_current():
    def substance(text):
        # glmnet comes from the system, so its version cannot be pinned.
        rows = (line.split("|") for line in text.splitlines())
        return [row[:2] + row[3:] if row[1:2] == [" glmnet "] else row for row in rows]

    committed = REPORT.read_text(encoding="utf-8")
    assert substance(committed) == substance(page()), "run: python tests/peers/table.py"

"""The reference ALO and exact leave-one-out against the fastest peer, at equal accuracy on one thread.

    python tests/benchmarks/bench_alo.py [alo] [loo] [small] [memory]

Each peer gets the loosest tolerance at which it agrees with the reference to 1e-6. A peer that never does
is timed at the loosest tolerance that is about as good as its best, and its error is shown. The peers' refit
loops are timed on a sample of folds, without their full fit; the reference's time is for the whole call.
"""

import copy
import importlib.util
import sys
import time
import warnings
from functools import partial

import numpy as np
from skglm.datafits import Huber, QuadraticGroup
from skglm.penalties import L1_plus_L2, WeightedGroupL2
from skglm.solvers import AndersonCD, GroupBCD
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge, RidgeCV, enet_path
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits
from timing import peak_megabytes, seconds, table

from verify.reference.alo import alo_predict, fit, loo_predict

ACCURACY = 1e-6
TOLERANCES = [10.0**-k for k in range(4, 13)]
SHAPES = {
    "tall": (1000, 500, 0.0),
    "very tall": (3000, 50, 0.3),
    "wide": (200, 2000, 0.0),
    "correlated": (400, 200, 0.9),
    "small": (50, 25, 0.3),
}
GROUP_SIZE = 5


def synthetic(n, p, correlation, labels):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    for j in range(1, p if correlation else 0):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    signal = X[:, : min(n, p) // 4] @ rng.normal(size=min(n, p) // 4)
    y = 2 * signal / signal.std() + rng.normal(size=n)
    return X, (y > 0).astype(float) if labels else y


def inputs(model):
    labels = model == "logistic"
    for name, shape in SHAPES.items():
        yield f"{name} {shape[0]} x {shape[1]}", *synthetic(*shape, labels)
    X, y = (load_breast_cancer if labels else load_diabetes)(return_X_y=True)
    yield "breast cancer" if labels else "diabetes", scale(X), y.astype(float) if labels else scale(y)


def options_for(model, n, p):
    """No intercept, since randalo's answer with one is wrong."""
    level = np.sqrt(n) * (1.2 if p > n else 0.6)
    return {
        "ridge": {"l2": 0.02 * n},
        "elastic net": {"l1": level, "l2": 0.02 * n},
        "logistic": {"loss": "logistic", "l2": 0.02 * n},
        "huber": {"loss": "huber", "l1": level / 2, "l2": 0.02 * n},
        "group lasso": {"groups": np.arange(p) // GROUP_SIZE, "group_weights": np.full(p, 2.5 * level)},
    }[model]


def enet_scaling(options, rows):
    total = options["l1"] + options["l2"]
    return {"alpha": total / rows, "l1_ratio": options["l1"] / total}


def logistic(options, solver, tol):
    return LogisticRegression(
        C=1 / options["l2"], fit_intercept=False, solver=solver, tol=tol, max_iter=5000, warm_start=True
    )


def ridge_cv(X, y, options, tol):
    model = RidgeCV([options["l2"]], fit_intercept=False, store_cv_results=True, scoring=lambda *_: 0.0)
    return model.fit(X, y).cv_results_.ravel()


def randalo(X, y, options, tol, solver=None):
    import torch
    from randalo import RandALO

    torch.set_num_threads(1)
    if solver:
        model = logistic(options, solver, tol).set_params(penalty="l2")
    elif "l1" in options:
        model = ElasticNet(**enet_scaling(options, len(y)), fit_intercept=False, tol=tol, max_iter=10**5)
    else:
        model = Ridge(options["l2"], fit_intercept=False)
    return RandALO.from_sklearn(model.fit(X, y), X, y).evaluate_alo(
        lambda _, predictions: predictions.numpy()
    )


def gram_loop(X, y, options, start, tol):
    gram, Xy, scaling = X.T @ X, X.T @ y, enet_scaling(options, len(y) - 1)
    columns = np.asfortranarray(X[1:])  # with a Gram matrix the solver reads only its shape

    def fold(i):
        path = enet_path(
            columns,
            np.delete(y, i),
            alphas=[scaling["alpha"]],
            l1_ratio=scaling["l1_ratio"],
            precompute=gram - np.outer(X[i], X[i]),
            Xy=Xy - X[i] * y[i],
            coef_init=start.copy(),
            check_input=False,
            tol=tol,
            max_iter=10**5,
        )
        return X[i] @ path[1][:, 0]

    return fold


def estimator_loop(X, y, options, start, tol, solver=None):
    if solver:
        model = logistic(options, solver, tol)
    else:
        scaling = enet_scaling(options, len(y) - 1)
        model = ElasticNet(**scaling, fit_intercept=False, tol=tol, max_iter=10**5, warm_start=True)

    def fold(i):
        warm = copy.copy(model)
        warm.coef_ = start[None].copy() if solver else start.copy()
        return X[i] @ warm.fit(np.delete(X, i, axis=0), np.delete(y, i)).coef_.ravel()

    return fold


def skglm_loop(X, y, options, start, tol):
    (n, p), X = X.shape, np.asfortranarray(X)
    if "groups" in options:
        layout = np.arange(0, p + 1, GROUP_SIZE, dtype=np.int32), np.arange(p, dtype=np.int32)
        weights = options["group_weights"][: p // GROUP_SIZE]
        solver, parts = GroupBCD, (QuadraticGroup(*layout), WeightedGroupL2(1 / (n - 1), weights, *layout))
    else:
        solver, parts = AndersonCD, (Huber(1.0), L1_plus_L2(**enet_scaling(options, n - 1)))
    solver = solver(tol=tol, fit_intercept=False, max_iter=1000)

    def fold(i):
        rest = np.asfortranarray(np.delete(X, i, axis=0))
        return X[i] @ solver.solve(rest, np.delete(y, i), *parts, start.copy(), rest @ start)[0]

    return fold


def with_solvers(name, peer, X):
    solvers = ["lbfgs", "newton-cg"] + ["newton-cholesky"] * (X.shape[1] <= 200)
    return {f"{name}, {solver}": partial(peer, solver=solver) for solver in solvers}


def alo_peers(model, X):
    peers = {"RidgeCV": ridge_cv} if model == "ridge" else {}
    if importlib.util.find_spec("randalo"):
        peers |= with_solvers("randalo", randalo, X) if model == "logistic" else {"randalo": randalo}
    return peers


def loo_peers(model, X):
    if model == "elastic net":
        return {"enet_path, Gram downdated": gram_loop, "ElasticNet": estimator_loop}
    return with_solvers("scikit-learn", estimator_loop, X) if model == "logistic" else {"skglm": skglm_loop}


def tune(job_at, truth):
    """The peer's job at its loosest adequate tolerance, and its error there."""
    errors = []
    for tol in TOLERANCES:
        errors.append(float(np.abs(job_at(tol)() - truth).max()))
        stalled = len(errors) >= 4 and errors[-1] < 1e-4 and errors[-1] > errors[-4] / 2
        if errors[-1] <= ACCURACY or stalled:
            break
    enough = ACCURACY if min(errors) <= ACCURACY else 2 * min(errors)
    chosen = next(k for k, error in enumerate(errors) if error <= enough)
    return job_at(TOLERANCES[chosen]), errors[chosen]


def compare(model, name, ours, jobs, truth, factor):
    results = []
    for peer, job_at in jobs.items():
        job, error = tune(job_at, truth)
        results.append((factor * seconds(job, budget=0.1), peer, error))
    mine = seconds(ours, budget=0.2)
    if not results:
        return model, name, 1e3 * mine, "none: randalo is not installed", "", "", ""
    theirs, peer, error = min(results)
    return model, name, 1e3 * mine, peer, 1e3 * theirs, error, theirs / mine


def alo_rows():
    for model in ("ridge", "elastic net", "logistic"):
        for name, X, y in inputs(model):
            options = options_for(model, *X.shape)
            ours = partial(alo_predict, X, y, **options)
            jobs = {key: partial(partial, peer, X, y, options) for key, peer in alo_peers(model, X).items()}
            yield compare(model, name, ours, jobs, ours(), 1)


def lopsided_ridge_rows():
    """Where both sides spend nearly all their time in the same matrix products."""
    for n, p in [(20_000, 20), (50_000, 200), (100, 5000), (200, 20_000)]:
        X, y = synthetic(n, p, 0.0, labels=False)
        options, narrow = options_for("ridge", n, p), X if n > p else X.T
        jobs = partial(alo_predict, X, y, **options), partial(ridge_cv, X, y, options, 0)
        ours, theirs, gram = (seconds(job, budget=0.5) for job in (*jobs, partial(np.dot, narrow.T, narrow)))
        yield f"{n} x {p}", 1e3 * ours, theirs / ours, ours / gram, theirs / gram


def sampled_folds(loop, rows, tol):
    fold = loop(tol)
    return lambda: np.array([fold(i) for i in rows])


def loo_rows():
    for model in ("elastic net", "logistic", "huber", "group lasso"):
        for name, X, y in inputs(model):
            options, rows = options_for(model, *X.shape), np.linspace(0, len(y) - 1, 6).astype(int)
            ours, start = partial(loo_predict, X, y, **options), fit(X, y, **options).coefficients
            jobs = {
                key: partial(sampled_folds, partial(peer, X, y, options, start), rows)
                for key, peer in loo_peers(model, X).items()
            }
            yield compare(model, name, ours, jobs, ours()[rows], len(y) / len(rows))


def small_rows():
    for model in ("ridge", "elastic net", "logistic", "huber", "group lasso"):
        for n in (10, 30, 100):
            X, y = synthetic(n, n // 2, 0.3, model == "logistic")
            jobs = (partial(f, X, y, **options_for(model, *X.shape)) for f in (fit, alo_predict, loo_predict))
            yield model, f"{n} x {n // 2}", *(1e3 * seconds(job, budget=0.05) for job in jobs)


def memory_rows():
    for n, p in [(100_000, 100), (200, 20_000)]:
        for model in ("ridge", "elastic net", "logistic", "group lasso"):
            X, y = synthetic(n, p, 0.0, model == "logistic")
            job = partial(alo_predict, X, y, intercept=True, **options_for(model, n, p))
            peak, start = peak_megabytes(job), time.process_time()
            job()
            taken = time.process_time() - start
            yield (
                model,
                f"{n} x {p}",
                1e3 * taken,
                round(peak),
                X.nbytes // 10**6,
                8 * max(n, p) ** 2 // 10**6,
            )


def main():
    chosen = sys.argv[1:] or ["alo", "loo", "small", "memory"]
    header = ["Model", "Input", "Reference (ms)", "Fastest peer", "Peer (ms)", "Peer's error", "Speed-up"]
    warnings.simplefilter("ignore")  # the peers warn at loose tolerances
    with threadpool_limits(1):
        if "alo" in chosen:
            table("ALO, fit included", header, alo_rows())
            columns = [
                "Shape",
                "Reference (ms)",
                "Speed-up",
                "Reference / Gram matrix",
                "RidgeCV / Gram matrix",
            ]
            table("Ridge ALO on lopsided shapes", columns, lopsided_ridge_rows())
        if "loo" in chosen:
            table("Exact leave-one-out", header, loo_rows())
        if "small" in chosen:
            table("Small calls (ms)", ["Model", "Shape", "fit", "alo_predict", "loo_predict"], small_rows())
        if "memory" in chosen:
            header = ["Model", "Shape", "Time (ms)", "Peak (MB)", "X (MB)", "The larger square array (MB)"]
            table("ALO with an intercept on large inputs", header, memory_rows())


if __name__ == "__main__":
    main()

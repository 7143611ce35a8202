"""Run one job with one peer, and print its time and its answer as JSON.

Arguments: the kind of job, the peer, the data's folder, gamma, the regulariser.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, sparse, special
from sklearn import (
    decomposition,
    gaussian_process,
    kernel_approximation,
    kernel_ridge,
    linear_model,
    preprocessing,
    svm,
)
from sklearn import model_selection as selection
from sklearn.metrics import pairwise

KIND, PEER, FOLDER = sys.argv[1:4]
GAMMA, REGULARIZER = map(float, sys.argv[4:6])
SVC, SVR, Ridge = svm.SVC, svm.SVR, linear_model.Ridge
if PEER == "oneDAL":
    import onedal.primitives
    import sklearnex.linear_model
    import sklearnex.svm

    SVC, Ridge = sklearnex.svm.SVC, sklearnex.linear_model.Ridge
    SVR = sklearnex.svm.SVR

Answer = Callable[[], str]


def read(name: str) -> Any:
    """Read a matrix that data.go wrote."""
    values = np.fromfile(Path(FOLDER) / name, dtype="<f8")
    return values[1:].reshape(-1, int(values[0])).copy()


def unpack(words: Any) -> Any:
    """Turn lists of words into their counts, scaled to length 1."""
    rows = np.repeat(np.arange(len(words), dtype=np.int32), words.shape[1])
    entries = np.ones(words.size), (rows, words.ravel().astype(np.int32))
    return preprocessing.normalize(sparse.csr_matrix(entries, (len(words), 50_000)))


if KIND != "csv":
    X, TEST_X, T, TEST_T = read("x"), read("test_x"), read("t")[0], read("test_t")[0]
if KIND in ("linear", "linearText", "rbfText", "logistic", "single"):
    T, TEST_T = np.sign(T), np.sign(TEST_T)
if KIND in ("linearText", "rbfText"):
    X, TEST_X = unpack(X), unpack(TEST_X)
    KIND = "linear" if KIND == "linearText" else "fit"


def rbf() -> Any:
    """Return the Gram matrix."""
    if PEER == "oneDAL":
        return onedal.primitives.rbf_kernel(X, gamma=GAMMA)
    jobs = -1 if PEER.endswith("threads") else None
    return pairwise.pairwise_kernels(X, metric="rbf", gamma=GAMMA, n_jobs=jobs)


def gram(_: Any) -> Answer:
    """Build the Gram matrix, and centre it in place if the job says so."""
    if KIND == "matern":
        k = gaussian_process.kernels.Matern(3, nu=2.5)(X)
    elif KIND in ("laplacian", "chi2"):
        jobs = -1 if PEER.endswith("threads") else None
        k = pairwise.pairwise_kernels(X, metric=KIND, gamma=GAMMA, n_jobs=jobs)
    else:
        k = rbf()
    if KIND == "centre":
        k = preprocessing.KernelCenterer().fit(k).transform(k, copy=False)
    return lambda: f"{k[0, 1]:.12g}"


def eigenvalues(k: Any) -> Answer:
    """Find all the eigenvalues."""
    values = linalg.eigvalsh(k, driver=PEER.split()[1], check_finite=False)
    return lambda: f"{values[0]:.9g}"


def rmse(predicted: Any) -> str:
    """Score predictions of the test set."""
    return f"{np.sqrt(np.mean((predicted - TEST_T) ** 2)):.4f}"


def ridge(_: Any) -> Answer:
    """Fit kernel ridge regression, which here has no intercept."""
    model = kernel_ridge.KernelRidge(REGULARIZER, kernel="rbf", gamma=GAMMA).fit(X, T)
    return lambda: rmse(model.predict(TEST_X))


def nystrom(_: Any) -> Answer:
    """Fit ridge regression on Nystroem features."""
    phi = kernel_approximation.Nystroem(gamma=GAMMA, n_components=1000, random_state=0)
    model = Ridge(REGULARIZER).fit(phi.fit_transform(X), T)
    return lambda: rmse(model.predict(phi.transform(TEST_X)))


def pca(_: Any) -> Answer:
    """Find the top eight components."""
    model = decomposition.KernelPCA(
        8, kernel="rbf", gamma=GAMMA, eigen_solver=PEER.split()[1], random_state=0
    ).fit(X)
    return lambda: f"{model.eigenvalues_[7]:.10g}"


def machine() -> Any:
    """Train an SVM."""
    return SVC(C=REGULARIZER, gamma=GAMMA, cache_size=2000).fit(X, T)


def fit(_: Any) -> Answer:
    """Time the training."""
    model = machine()
    return lambda: f"{model.score(TEST_X, TEST_T):.2%}, {len(model.support_)}"


def predict(model: Any) -> Answer:
    """Time the prediction."""
    predicted = model.predict(TEST_X)
    return lambda: f"{np.mean(predicted == TEST_T):.2%}"


def search(_: Any) -> Answer:
    """Search the grid on the folds that kml uses. oneDAL has its own threads."""
    found = selection.GridSearchCV(
        SVC(cache_size=2000),
        {"C": [0.1, 1, 10, 100, 1000], "gamma": [0.001, 0.003, 0.01, 0.03, 0.1]},
        cv=selection.PredefinedSplit(TEST_T),
        n_jobs=None if PEER == "oneDAL" else -1,
    ).fit(X, T)
    return lambda: f"{found.best_score_:.2%}"


def klr(_: Any) -> Answer:
    """Run Newton's method, with one Cholesky factorisation a step."""
    k, alpha, bias, previous = rbf(), np.zeros(len(T)), 0.0, np.inf
    while True:
        z = k @ alpha + bias
        value = REGULARIZER * alpha @ (z - bias) + np.sum(np.logaddexp(0, z) - T * z)
        if previous - value <= 1e-12 * value:
            return lambda: f"{value:.10g}"
        previous, p = value, special.expit(z)
        w = np.maximum(p * (1 - p), 1e-12)
        a = k.copy()
        a[np.diag_indices(len(T))] += 2 * REGULARIZER / w
        factor = linalg.cho_factor(a.T, overwrite_a=True, check_finite=False)
        sides = np.stack([z + (T - p) / w, np.ones(len(T))], axis=1)
        u, v = linalg.cho_solve(factor, sides, check_finite=False).T
        bias = u.sum() / v.sum()
        alpha = u - bias * v


def co2(_: Any) -> Answer:
    """Tune a Gaussian process from the start that jobs.go has."""
    k = gaussian_process.kernels
    year = k.ExpSineSquared(1, 1, periodicity_bounds="fixed")
    kernel = (
        2500 * k.RBF(50)
        + 4 * k.RBF(100) * year
        + 0.25 * k.RationalQuadratic(1, 1)
        + 0.01 * k.RBF(0.1)
        + k.WhiteKernel(0.01)
    )
    model = gaussian_process.GaussianProcessRegressor(kernel).fit(X, T)
    return lambda: f"{model.log_marginal_likelihood_value_:.2f}"


def scales(_: Any) -> Answer:
    """Tune a Gaussian process that has a length scale for each feature."""
    k = gaussian_process.kernels
    kernel = 1.0 * k.RBF(np.ones(X.shape[1])) + k.WhiteKernel(0.01)
    model = gaussian_process.GaussianProcessRegressor(kernel).fit(X, T)
    return lambda: f"{model.log_marginal_likelihood_value_:.2f}"


def variances(_: Any) -> Answer:
    """Fit a Gaussian process to half the rows, and predict the others."""
    half = len(X) // 2
    kernel = gaussian_process.kernels.RBF((2 * GAMMA) ** -0.5)
    model = gaussian_process.GaussianProcessRegressor(
        kernel, alpha=REGULARIZER, optimizer=None
    ).fit(X[:half], T[:half])
    mean, deviation = model.predict(X[half:], return_std=True)
    return lambda: f"{mean[0]:.6f} ± {deviation[0]:.6f}"


def linear(_: Any) -> Answer:
    """Fit LIBLINEAR's SVM, which also penalises the bias."""
    model = svm.LinearSVC(C=REGULARIZER, loss="hinge", random_state=0).fit(X, T)
    return lambda: f"{model.score(TEST_X, TEST_T):.2%}"


def logistic(_: Any) -> Answer:
    """Fit logistic regression, with the same penalty."""
    model = linear_model.LogisticRegression(C=1 / (2 * REGULARIZER)).fit(X, T)
    return lambda: f"{model.score(TEST_X, TEST_T):.2%}"


def svr(_: Any) -> Answer:
    """Fit support vector regression."""
    model = SVR(C=REGULARIZER, gamma=GAMMA, epsilon=0.1, cache_size=2000).fit(X, T)
    return lambda: rmse(model.predict(TEST_X))


def single(model: Any) -> Answer:
    """Predict for one row at a time."""
    predicted = [model.predict(TEST_X[i : i + 1])[0] for i in range(1000)]
    return lambda: f"{np.mean(predicted == TEST_T[:1000]):.2%}"


def csv(_: Any) -> Answer:
    """Read the table that table.go wrote."""
    import pandas as pd  # here, so that it adds nothing to the other jobs' memory

    table = pd.read_csv(Path(FOLDER) / "table.csv")
    return lambda: f"{table.to_numpy().sum():.4f}"


def main() -> None:
    """Take the best of up to five runs, as jobs.go does."""
    jobs = [gram, eigenvalues, ridge, nystrom, pca, fit, predict, search, klr, co2]
    jobs += [scales, variances, linear, logistic, svr, single, csv]
    work = {job.__name__: job for job in jobs}.get(KIND, gram)
    prepare = {"eigenvalues": rbf, "predict": machine, "single": machine}
    given = prepare.get(KIND, lambda: None)()
    best, text, first = np.inf, "", time.perf_counter()
    for _ in range(5):
        start = time.perf_counter()
        answer = work(given)
        best = min(best, time.perf_counter() - start)
        text = answer()
        del answer
        if time.perf_counter() - first > 5:
            break
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(json.dumps({"Seconds": best, "Answer": text, "PeakKiB": int(peak)}))


if __name__ == "__main__":
    main()

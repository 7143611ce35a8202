"""Write sklearn.json, the expected values that the tests take from scikit-learn.

Run from this folder, with scikit-learn 1.9.1: python reference.py
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise
from sklearn.preprocessing import StandardScaler


def read(name: str) -> tuple[Any, Any]:
    """Return an embedded data set's features and its last column."""
    path = Path(__file__).parents[2] / "datasets" / "data" / f"{name}.csv"
    table = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    return table[:, :-1].astype(float), table[:, -1]


def main() -> None:
    """Compute every value at rows 0, 10, 20, ... of the training set."""
    x, names = read("iris")
    y = np.unique(names, return_inverse=True)[1]
    some, two = x[::10], slice(50, None)
    weights = 1.0 + np.arange(100) % 3
    time, text = read("mcycle")
    t = text.astype(float)
    exact = {"gamma": 0.5, "tol": 1e-9}
    scaled = StandardScaler().fit_transform(x)

    gp = GaussianProcessRegressor(
        kernels.RBF(4), alpha=0.2, optimizer=None, normalize_y=True
    ).fit(time, t)
    tuned = GaussianProcessRegressor(
        kernels.ConstantKernel(1) * kernels.RBF(4) + kernels.WhiteKernel(0.2),
        normalize_y=True,
    ).fit(time, t)
    pca = KernelPCA(3, kernel="rbf", gamma=0.5).fit(x)
    values = {
        "Laplacian": pairwise.laplacian_kernel(some, gamma=0.5),
        "ChiSquared": pairwise.chi2_kernel(some, gamma=0.5),
        "Sigmoid": pairwise.sigmoid_kernel(some, gamma=0.01, coef0=-0.5),
        "Poly": pairwise.polynomial_kernel(some, degree=3, gamma=1, coef0=2),
        "RBF": kernels.RBF(1.5)(some),
        "LengthScales": kernels.RBF([1, 2, 3, 4])(some),
        "Matern 0.5": kernels.Matern(2, nu=0.5)(some),
        "Matern 1.5": kernels.Matern(2, nu=1.5)(some),
        "Matern 2.5": kernels.Matern(2, nu=2.5)(some),
        "Matern 0.8": kernels.Matern(2, nu=0.8)(some),
        "Matern 7": kernels.Matern(2, nu=7)(some),
        "RationalQuadratic": kernels.RationalQuadratic(2, alpha=0.7)(some),
        "Periodic": kernels.ExpSineSquared(0.8, periodicity=3)(some[:, :1]),
        "SVM": svm.SVC(C=10, **exact).fit(x, y).decision_function(some),
        "SVM scaled": svm.SVC(**exact).fit(scaled, y).decision_function(scaled[::10]),
        "SVM weighted": svm.SVC(class_weight={1: 3}, **exact)
        .fit(x[two], y[two], weights)
        .decision_function(some),
        "NuSVM": svm.NuSVC(nu=0.3, **exact).fit(x[two], y[two]).decision_function(some),
        "OneClass": svm.OneClassSVM(nu=0.2, **exact).fit(x).decision_function(some),
        "SVR": svm.SVR(C=100, epsilon=5, gamma=0.02, tol=1e-9)
        .fit(time, t)
        .predict(time[::10]),
        "KLR": LogisticRegression(C=2, solver="newton-cholesky", tol=1e-12)
        .fit(x, y)
        .predict_proba(some),
        "KLR weighted": LogisticRegression(C=2, solver="newton-cholesky", tol=1e-12)
        .fit(x[two], y[two], weights)
        .predict_proba(some),
        "PCA": np.abs(pca.transform(some + 0.1)),
        "PCA eigenvalues": pca.eigenvalues_,
        "GP": gp.predict(time[::10] + 0.5),
        "GP variance": gp.predict(time[::10] + 0.5, return_std=True)[1] ** 2,
        "GP likelihood": gp.log_marginal_likelihood_value_,
        "GP tuned likelihood": tuned.log_marginal_likelihood_value_,
    }
    lines = [
        f" {json.dumps(name)}: {json.dumps(np.ravel(v).tolist())}"
        for name, v in values.items()
    ]
    Path(__file__).with_name("sklearn.json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n"
    )


if __name__ == "__main__":
    main()

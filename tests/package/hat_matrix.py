"""What leverage does to a jackknife, from the full n by n matrices."""

import numpy as np


def by_hat_matrix(design, contrast):
    """Bell and McCaffrey's scale and degrees of freedom, for the jackknife's variance."""
    inverse = np.linalg.pinv(design)
    residual_maker = np.eye(len(design)) - design @ inverse
    weights = contrast @ inverse
    form = residual_maker @ np.diag((weights / np.diag(residual_maker)) ** 2) @ residual_maker
    return weights @ weights / np.trace(form), np.trace(form) ** 2 / np.sum(form**2)

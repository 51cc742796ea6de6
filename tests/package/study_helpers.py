"""What the tests of a study's steps share."""

import numpy as np

import linefit as lf


def study(table, purpose="true slope", **settings):
    return lf.Study(table, purpose=purpose, **{"x": "x", "y": "y"} | settings)


def row(made, name):
    """The estimate, and its low and high limits."""
    return made.results.loc[name].to_numpy()


def wobble(n):
    """Residuals of one SD each, which are uncorrelated with an evenly spaced x."""
    return np.resize([1.0, -1, -1, 1], n)


def drawn_residuals(made):
    """Each row's place along the line, and its scaled residual."""
    return np.asarray(made.plot("residuals").axes[0].collections[1].get_offsets()).T

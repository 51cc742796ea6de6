"""Whether points lie exactly on their line, and so have no scatter by which to judge it."""

import numpy as np

from linefit.core.line import direction
from linefit.core.moments import EPSILON
from linefit.core.samples import Points
from linefit.core.types import Answers, Floats
from linefit.estimators.base import Solution

ROUNDING = 64 * EPSILON  # of the values themselves, and of a few steps of arithmetic on them
SLOPE_ERROR = 1e-11  # the most that any estimator's own arithmetic leaves in a slope


def is_exact(points: Points, line: Solution) -> Answers:
    """Say, for each sample, whether rounding alone could explain every residual."""
    cos, sin = direction(line.slope)
    tolerance = cos * _noise(points.y) + abs(sin) * _noise(points.x)

    def on_line(some: Points) -> Answers:
        return abs(line.distances(some)).max(axis=-1) <= tolerance

    first_few = on_line(points.part(np.s_[..., :3]))  # nearly always enough to say no
    return on_line(points) if np.any(first_few) else first_few


def _noise(values: Floats) -> Floats:
    """The most that rounding, of the values or of a slope, could move one of them."""
    least, greatest = values.min(axis=-1), values.max(axis=-1)
    return ROUNDING * np.maximum(-least, greatest) + SLOPE_ERROR * (greatest - least)

"""What the spacing of the points does to a jackknife.

If the errors had the sizes that the fit assumes, the sum of squared delete-one changes would be
too large by a known factor, and would vary as if it had a known number of degrees of freedom.
Both depend only on where the points lie along the line. With z for their z-scores there, and w for
their shares of the weight (1/n, if all are alike), a point's leverage is h = w (1 + z^2).

The methods page gives both as traces of n by n matrices. Here the traces are multiplied out into
sums over the points, so that time and memory grow only as n.

References
----------
Bell and McCaffrey (2002) match the first two moments of a variance estimate in this way. Their
estimate divides each squared residual by 1 - h, where the jackknife divides by (1 - h)^2.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from linefit.core.line import column
from linefit.core.moments import EPSILON, dot
from linefit.core.samples import Points, stretches
from linefit.core.types import Floats, Numbers
from linefit.estimators.base import Estimator, Solution

Sums = tuple[Floats, ...]  # of a quantity times z^0, z^1, ... z^4


def _expanded(sums: Sums, p: Numbers, q: Numbers, power: int) -> Floats:
    """Sum a quantity times (p + q z)^power, by the binomial theorem."""
    total = np.zeros(1)
    for k in range(power + 1):
        coefficient = comb(power, k) * p ** (power - k) * q**k
        total = total + coefficient * column(sums[k])
    return total


class Leverage(NamedTuple):
    """The sums over the points from which that factor and those degrees of freedom follow."""

    middle: Floats  # the mean of the feet, and their SD
    spread: Floats
    has_intercept: Numbers  # 1, or 0 for a line through the origin
    first: Sums  # of w / (1 - h)
    second: Sums  # of w^2 / (1 - h)^2
    fourth: Sums  # of w^2 (1 - 2h) / (1 - h)^4

    def of_slope(self) -> tuple[Floats, Floats]:
        """Return the slope's `correction`, as one pair of numbers for each sample."""
        factor, degrees = np.squeeze(self.correction(), axis=-1)
        return factor, degrees

    def correction(self, x: Numbers = np.inf) -> tuple[Floats, Floats]:
        """Return 1 / sqrt(tr Q), which corrects the root sum of squares, and the freedom nu.

        They are for the height at each `x`, or else for the slope, which is the height infinitely
        far away. To either, a point at z contributes in proportion to p + q z.
        """
        angle = np.arctan2(x - column(self.middle), column(self.spread))
        has_intercept = column(self.has_intercept)
        p, q = has_intercept * np.cos(angle), np.sin(angle)

        true_variance = p * p + q * q
        expected = _expanded(self.first, p, q, 2)  # the mean of the sum of squares
        # A vertical line has all its feet at one x, and so gets no correction.
        factor = np.nan_to_num(np.sqrt(true_variance / expected), nan=1)

        # Half the variance of that sum is tr Q^2 = sum g_i^2 (1 - 2 h_i) + sum g_i g_j H_ij^2.
        # Here g = w (p + q z)^2 / (1 - h)^2 is the diagonal of G, and H = I - M is the hat matrix,
        # so that H_ij^2 = w_i w_j (1 + z_i z_j)^2. The first part is each point's own. The second
        # is shared by pairs, and splits into squares of single sums.
        own = _expanded(self.fourth, p, q, 4)
        by_1, by_z, by_z2 = (_expanded(self.second[k:], p, q, 2) for k in range(3))
        shared = has_intercept * (by_1**2 + 2 * by_z**2) + by_z2**2
        return factor, np.maximum(expected**2 / (own + shared), 1)


def leverage_of(estimator: Estimator, points: Points, line: Solution, x_unit: Floats) -> Leverage:
    """Measure the spacing of the feet. `x_unit` is any length of about their spread."""
    has_intercept = 0 if estimator.through_origin else 1
    x, _, sd = estimator.feet(points, line)
    x /= column(x_unit)
    weights = (sd[..., :1] / sd) ** 2  # any one SD keeps these near 1
    total = points.n * weights.mean(axis=-1, keepdims=True)  # one weight may stand for all
    w = np.broadcast_to(weights / total, x.shape)
    middle = has_intercept * dot(w, x)
    x -= column(middle)
    spread = np.sqrt(dot(w * x, x))

    # A stretch of points stays in the processor's cache, and so is quicker to work on.
    parts = []
    for part in stretches(points.n):
        z = x[part] / column(spread)
        parts.append(_sums(z, w[part], has_intercept))
    first, second, fourth = map(tuple, np.sum(parts, axis=0))
    return Leverage(x_unit * middle, x_unit * spread, has_intercept, first, second, fourth)


def _sums(z: Floats, w: Floats, has_intercept: int) -> list[list[Floats]]:
    """Return what some points add to the `first`, `second` and `fourth` sums."""
    z2 = z * z
    growth = 1 / np.maximum(1 - w * (has_intercept + z2), EPSILON)  # 1 / (1 - h)
    first = w * growth
    second = first * first
    fourth = second * growth * (2 - growth)  # the last two make (1 - 2h) / (1 - h)^2
    powers = np.ones_like(z), z, z2, z * z2, z2 * z2
    return [[np.vecdot(terms, power) for power in powers] for terms in (first, second, fourth)]

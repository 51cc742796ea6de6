"""The closed forms: each slope is a short formula in k = s_y / s_x and r.

A formula returns `inf` for a vertical line and NaN where no line is best. Formulas also accept
complex moments, which is how the analytic intervals differentiate them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linefit.core.moments import Moments
from linefit.core.types import Floats, Numbers

STEEP_ANGLE = 1  # radians: any angle well away from both 0 and a right angle would do
NEARLY_EXACT = 1e-8  # if r is this near to 1, a limit has more digits than the formula


def ols_slope(m: Moments) -> Floats:
    """S_xy / S_xx."""
    return m.r * m.k


def inverse_slope(m: Moments) -> Floats:
    """S_yy / S_xy."""
    return m.k / m.r


def reduced_slope(m: Moments) -> Floats:
    """The ratio of the spreads, with the sign of r. Without a sign, only 0 and `inf` make sense.

    References
    ----------
    Warton, Wright, Falster and Westoby (2006). Bivariate line-fitting methods for allometry.
        Biological Reviews 81, 259-291.
    """
    one_is_constant = (m.s_x == 0) | (m.s_y == 0)
    if_uncorrelated = np.where(one_is_constant, 1, np.nan)
    sign = np.where(m.r.real == 0, if_uncorrelated, np.sign(m.r.real))
    return sign * m.k


def _turned_over(values: Floats, steep: NDArray[np.bool_]) -> Floats:
    """Take reciprocals where a cloud is steep. It is quicker if all are, or none."""
    if not steep.any():
        return values
    reciprocals = 1 / values
    return reciprocals if steep.all() else np.where(steep, reciprocals, values)


class Shape(NamedTuple):
    """A cloud in units of its errors, laid with its wider spread horizontal and scaled to 1."""

    steep: NDArray[np.bool_]  # whether that took a swap of the axes
    q: Floats  # the narrower spread
    gap: Floats  # the variance along the major axis, less that across it


def axis_shape(m: Moments, delta: Numbers) -> Shape:
    """Describe the cloud, if the error SD of y is `delta` times that of x."""
    spreads = m.k / delta
    steep = spreads.real > 1
    q = _turned_over(spreads, steep)
    uncorrelated = m.r.real == 0
    if uncorrelated.any():
        round_but_for_rounding = uncorrelated & (1 - q.real <= m.rounding)
        q = np.where(round_but_for_rounding, 1, q)
    gap = np.sqrt((1 - q * q) ** 2 + (2 * m.r * q) ** 2)
    return Shape(steep, q, gap)


def deming_slope(m: Moments, delta: Numbers) -> Floats:
    """The root of Deming's quadratic, in the form that never subtracts nearly equal numbers.

    That is Chapter 9's formula, (D + root) / (2 S_xy), with top and bottom multiplied by root - D.

    References
    ----------
    Deming (1943). Statistical Adjustment of Data.
    Pearson (1901). On lines and planes of closest fit to systems of points in space. Philosophical
        Magazine, Series 6, 2, 559-572. His line, the major axis, has a `delta` of 1.
    """
    steep, q, gap = axis_shape(m, delta)
    slope_on_z_scores = 2 * m.r / (1 - q * q + gap)
    return m.k * _turned_over(slope_on_z_scores, steep)


def bisector_slope(m: Moments, weight: float) -> Floats:
    """The line that lies a share `weight` of the angle from y on x towards x on y.

    References
    ----------
    Isobe, Feigelson, Akritas and Babu (1990). Linear regression in astronomy I. The Astrophysical
        Journal 364, 104-113. Their bisector has a `weight` of 1/2.
    """

    def angle_between(first: Floats, second: Floats) -> Floats:
        return (1 - weight) * np.arctan(first) + weight * np.arctan(second)

    flat, steep = ols_slope(m), inverse_slope(m)
    angle = angle_between(flat, steep)
    # Close to the vertical, only the angle measured from the vertical keeps its digits.
    from_vertical = angle_between(1 / flat, 1 / steep)
    is_shallow = abs(angle.real) < STEEP_ANGLE
    slope = np.where(is_shallow, np.tan(angle), 1 / np.tan(from_vertical))
    return np.where(m.r.real == 0, np.nan, slope)


def bisector_ratio(m: Moments, weight: float) -> Floats:
    """The error ratio for which Deming's slope equals the weighted bisector's.

    On z-scores, Deming's quadratic for the slope b gives delta^2 = b (1 - b r) / (b - r).
    """
    b = abs(bisector_slope(m, weight) / m.k)
    r = abs(m.r)
    numerator = np.maximum(b * (1 - b * r), 0)  # only rounding could make it negative
    limit = (1 - weight) / weight  # as the two lines close up
    square = np.where(1 - r < NEARLY_EXACT, limit, numerator / abs(b - r))
    return m.k * np.sqrt(square)


def ranged_slope(m: Moments, range_x: str, range_y: str) -> Floats:
    """Deming's slope, with errors in proportion to the ranges.

    References
    ----------
    Legendre and Legendre (2012). Numerical Ecology.
    """
    return deming_slope(m, range_ratio(m, range_x, range_y))


def range_ratio(m: Moments, range_x: str, range_y: str) -> Floats:
    """The range of y over the range of x, each from its least value or, if relative, from 0."""
    x_min, x_max, y_min, y_max = m.extremes
    width = x_max if range_x == "relative" else x_max - x_min
    height = y_max if range_y == "relative" else y_max - y_min
    return height / width


def spread_ratio(m: Moments) -> Floats:
    """The error ratio of the reduced major axis."""
    return m.k


def fixed_ratio(m: Moments, delta: float) -> Floats:
    """An error ratio that does not depend on the data."""
    return np.full(np.shape(m.r), delta)

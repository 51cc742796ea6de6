"""The lines that follow from the moments of a sample: each is Deming's, at some error ratio.

A rule pairs a slope with the error ratio that it assumes. Both are in `formulas.py`, which cites
their sources.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linefit.core.arrays import first
from linefit.core.moments import Moments, delete_one, moments
from linefit.core.options import as_number, as_sd, check_choice
from linefit.core.samples import Points, Samples
from linefit.core.types import Floats
from linefit.estimators import exact_sets, formulas
from linefit.estimators.base import Estimator, Solution

INTERVALS = "jackknife", "normal", "plain_jackknife", "sandwich", "bootstrap"
RANGE_KINDS = ("interval", "relative")  # measured from the least value, or from 0
NO_SIGN = "x and y are uncorrelated, so the slope has no sign. Report that there is no trend"
NO_DIRECTION = (
    "x and y are uncorrelated and spread equally in units of their errors, so every line"
    " through the centroid fits equally well. Report that the data show no direction"
)


@dataclass(frozen=True, kw_only=True)
class Rule(Estimator):
    """An estimator whose slope is a formula in the moments."""

    slope: Callable[[Moments], Floats]
    error_ratio: Callable[[Moments], Floats]
    exact_set: exact_sets.ExactSet | None = None  # without one, the slope plus or minus t errors
    # For the ranged axis: its set takes as fixed a ratio that came from the data, so is too wide.
    set_is_too_wide: bool = False
    intervals: tuple[str, ...] = INTERVALS
    why_undefined: str = NO_DIRECTION

    def solve(self, points: Points) -> Solution:
        m = self.moments(points)
        return Solution(self.slope(m), m.x_mean, m.y_mean, self.error_ratio(m))

    def refits(self, points: Points, line: Solution, m: Moments) -> Iterator[Solution]:
        for rest in delete_one(points.x, points.y, m, centred=not self.through_origin):
            yield Solution(self.slope(rest), rest.x_mean, rest.y_mean)


@dataclass(frozen=True, kw_only=True)
class RangedRule(Rule):
    """A rule that also needs the least and greatest x and y."""

    ranges: tuple[str, str]

    def moments(self, points: Points) -> Moments:
        return moments(points.x, points.y, with_extremes=True)

    def check(self, samples: Samples) -> None:
        for name, kind, values in zip("xy", self.ranges, (samples.x, samples.y), strict=True):
            negative = values < 0
            if kind == "relative" and negative.any():
                raise ValueError(
                    f"{first(name, negative)} is negative, but a relative range starts at a true"
                    f' zero. Use `range_{name}="interval"`.'
                )


OLS = Rule(
    title="y on x",
    assumption="Assumes that x is exact.",
    intervals=(*INTERVALS, "profile"),
    slope=formulas.ols_slope,
    error_ratio=partial(formulas.fixed_ratio, delta=np.inf),
    passes_vertical=False,
)
INVERSE = Rule(
    title="x on y",
    assumption="Assumes that y is exact.",
    slope=formulas.inverse_slope,
    error_ratio=partial(formulas.fixed_ratio, delta=0.0),
    exact_set=exact_sets.inverse,
)
REDUCED = Rule(
    title="Reduced major axis",
    assumption="Assumes errors in proportion to the standard deviations of x and y.",
    slope=formulas.reduced_slope,
    error_ratio=formulas.spread_ratio,
    exact_set=exact_sets.reduced,
    passes_vertical=False,
    jumps_sign=True,
    why_undefined=NO_SIGN,
)


def _one_sd(value: float, name: str) -> float:
    sd = as_sd(value, name)
    if sd.ndim:
        raise ValueError(f"`{name}` must be one number. For one at each point, use `york`.")
    return as_number(float(sd), name)


def deming(*, x_sd: float, y_sd: float) -> Rule:
    """The rule for errors whose standard deviations are in a known ratio."""
    x_sd, y_sd = _one_sd(x_sd, "x_sd"), _one_sd(y_sd, "y_sd")
    if x_sd == y_sd == 0:
        raise ValueError("`x_sd` and `y_sd` are both 0. At least one variable must have an error.")
    delta = y_sd / x_sd if x_sd else np.inf
    if delta == np.inf:
        return replace(OLS, title="Deming")
    if delta == 0:
        return replace(INVERSE, title="Deming")
    return Rule(
        title="Deming",
        assumption=f"Assumes that the error SD of y is {delta:.4g} times that of x.",
        slope=partial(formulas.deming_slope, delta=delta),
        error_ratio=partial(formulas.fixed_ratio, delta=delta),
        exact_set=exact_sets.axis,
    )


MAJOR_AXIS = replace(
    deming(x_sd=1, y_sd=1),
    title="Major axis",
    assumption="Assumes errors of equal size in x and y.",
)


def ranged(*, range_x: str = "interval", range_y: str = "interval") -> Rule:
    """The rule for the ranged major axis."""
    check_choice(range_x, "range_x", RANGE_KINDS)
    check_choice(range_y, "range_y", RANGE_KINDS)
    ranges = f"the ranges of x ({range_x}) and y ({range_y})"
    return RangedRule(
        title="Ranged major axis",
        assumption=f"Assumes errors in proportion to {ranges}.",
        slope=partial(formulas.ranged_slope, range_x=range_x, range_y=range_y),
        error_ratio=partial(formulas.range_ratio, range_x=range_x, range_y=range_y),
        exact_set=exact_sets.axis,
        set_is_too_wide=range_x == range_y == "interval",
        ranges=(range_x, range_y),
    )


def bisector(*, weight: float = 0.5) -> Rule:
    """The rule for the weighted bisector."""
    weight = as_number(weight, "weight")
    if not 0 <= weight <= 1:
        raise ValueError(f"`weight` is {weight:g}; it must be from 0 (y on x) to 1 (x on y).")
    if weight == 0:
        return replace(OLS, title="Bisector")
    if weight == 1:
        return replace(INVERSE, title="Bisector")
    share = f"{100 * weight:.4g}%"
    return replace(
        REDUCED,
        title="Bisector",
        assumption=f"Assumes a line {share} of the angle from y on x to x on y, in these units.",
        slope=partial(formulas.bisector_slope, weight=weight),
        error_ratio=partial(formulas.bisector_ratio, weight=weight),
        exact_set=None,
    )

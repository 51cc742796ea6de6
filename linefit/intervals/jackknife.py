"""Leave out each point in turn, and see how far the line moves. Chapter 10 explains why."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import fdtri

from linefit.core.line import column
from linefit.core.samples import Points
from linefit.core.types import Answers, Floats, Numbers
from linefit.estimators.base import Estimator, Solution
from linefit.estimators.closed_form import Rule
from linefit.intervals.analytic import Normal
from linefit.intervals.leverage import Leverage, leverage_of
from linefit.intervals.margins import Margins, Spread, critical_r, critical_t
from linefit.intervals.method import IntervalMethod, Reading, everything_where, only_where
from linefit.intervals.refits import Changes


class PlainJackknife(IntervalMethod):
    """The usual delete-one standard errors, times Student's t.

    References
    ----------
    Linnet (1990) recommends it for Deming's line, weighted or not.
    """

    title = "the plain jackknife"
    section = "jackknife"
    caveat = "assumes that no few points decide the slope"

    def __init__(self, estimator: Estimator, points: Points, line: Solution) -> None:
        super().__init__(estimator, points, line)
        self.m = estimator.moments(points)
        refits = estimator.refits(points, line, self.m)
        self.changes = Changes(estimator, self.m, line, refits, points.n)

    def errors(self) -> Spread:
        spread = self.changes.about_their_mean().scaled((self.points.n - 1) ** 0.5)
        # A refit with no line could be anywhere.
        return spread._replace(tilt=np.where(spread.undefined, np.inf, spread.tilt))


def degrees_by_kurtosis(squares: Floats, fourth_powers: Numbers, n: int) -> Floats:
    """The freedom of a sum of `n` squared changes, which is less if a few of them stand out."""
    kurtosis = n * fourth_powers / squares**2
    return 2 * n / abs(kurtosis - 1)  # n for normal changes, whose kurtosis is 3


def mild_t(alpha: Numbers, degrees: int, by_leverage: Floats) -> Numbers:
    """What to multiply the plain standard errors by.

    Leverage has already inflated those, so it is allowed twice its degrees of freedom.
    """
    return critical_t(alpha, np.fmin(degrees, 2 * by_leverage))


class Multiplier(NamedTuple):
    """What to multiply the root sum of squared changes by, to get a margin."""

    leverage: Leverage
    most_degrees: Floats  # the slope's, which no height may exceed
    alpha: Numbers
    least: Numbers

    def __call__(self, x: Numbers = np.inf) -> Floats:
        """For the height at each `x`, or else for the slope."""
        factor, degrees = self.leverage.correction(x)
        degrees = np.fmin(degrees, column(self.most_degrees))
        t = critical_t(column(self.alpha), degrees)
        return np.maximum(factor * t, column(self.least))


class Jackknife(PlainJackknife):
    """The plain jackknife's standard errors, with an interval that is adjusted for small samples.

    References
    ----------
    The correction for leverage follows Bell and McCaffrey (2002), but is worked out for the
    jackknife, and at the feet of the points. The other steps are ours: see the methods page.
    """

    title = "the adjusted jackknife"

    def __init__(self, estimator: Estimator, points: Points, line: Solution) -> None:
        super().__init__(estimator, points, line)
        n, turns = points.n, self.changes.turns
        # The root sums of squared changes, measured from the line and not from the mean refit.
        self.root_sums = self.changes.about_the_line().scaled(n**0.5)

        # Step 1: work with the angle on z-scores. Its variance is the sum of the squared turns.
        self.variance = np.where(self.changes.undefined, np.inf, np.vecdot(turns, turns))

        # Step 2: when a few points decide that sum, it is itself uncertain. Allow fewer degrees of
        # freedom if a few points have most of the leverage, or if a few turns stand out.
        self.leverage = leverage_of(estimator, points, line, self.m.s_x)
        self.correction, self.by_leverage = self.leverage.of_slope()
        squares = turns**2
        by_kurtosis = degrees_by_kurtosis(self.variance, np.vecdot(squares, squares), n)
        self.fewer_degrees = np.fmin(self.degrees, np.fmin(self.by_leverage, by_kurtosis))

    def margins(self, alpha: Numbers) -> Margins:
        # Step 2's guard: the correction assumes errors of one size, but a far point may be noisier.
        least = mild_t(alpha, self.degrees, self.by_leverage) * (1 - 1 / self.points.n) ** 0.5
        multiplier = Multiplier(self.leverage, self.fewer_degrees, alpha, least)
        times = multiplier()[..., 0]
        start, end = self._slopes(alpha, times)
        margins = self.root_sums.between(start, end, times)
        return margins._replace(per_sd=critical_t(alpha, self.degrees), multiplier=multiplier)

    def _slopes(self, alpha: Numbers, times: Floats) -> tuple[Floats, Floats]:
        """Return the ends of the set whose margin is `times` the root sum of squared changes."""
        estimator, slope = self.estimator, self.line.slope
        if not (estimator.passes_vertical or estimator.jumps_sign):
            # A slope that keeps away from the vertical has no wild tails, and needs no angle.
            margin = times * self.root_sums.tilt
            return slope - margin, slope + margin
        up = times * np.sqrt(self.variance)
        down = -up
        if estimator.jumps_sign:
            # Step 3: no small turn shows that a slope could jump, so go by the correlation.
            to_mirror_image = -2 * self.changes.angle
            jump = np.where(self._sign_in_doubt(alpha), to_mirror_image, 0)
            down, up = down + np.minimum(jump, 0), up + np.maximum(jump, 0)
        return self.changes.swept(down, up)

    def _sign_in_doubt(self, alpha: Numbers) -> Answers:
        """The t test of the correlation."""
        return abs(self.m.r) < critical_r(alpha, self.degrees)

    def readings(self, alpha: Numbers) -> tuple[Reading, ...]:
        if not isinstance(self.estimator, Rule):
            return (self.margins(alpha),)
        # Step 4: the refits can agree by luck, so the interval also spans that of normal theory.
        floor = self._normal.margins(alpha)
        if self.estimator.set_is_too_wide:
            floor = only_where(self._sign_in_doubt(alpha), floor)
        if self.estimator.exact_set is None:
            return self.margins(alpha), floor
        # Step 5: a cloud that may be round has no direction.
        return self.margins(alpha), everything_where(self._may_be_round(alpha), floor)

    def _may_be_round(self, alpha: Numbers) -> Answers:
        """The likelihood ratio test of roundness, which is an F test on 2 and n - 2 degrees.

        An axis's exact set is everything when t^2 exceeds twice that F statistic. So try the set
        at the t that goes with the critical F.
        """
        # The upper point of F(2, n - 2), in a form that keeps its digits for a tiny alpha.
        critical_f = 1 / fdtri(self.degrees, 2, alpha)
        start, end = self._normal.exact_set(np.sqrt(2 * critical_f))
        return np.isneginf(start) & np.isposinf(end)

    @cached_property
    def _normal(self) -> Normal:
        assert isinstance(self.estimator, Rule)
        return Normal(self.estimator, self.points, self.line, self.m)

"""The interval methods by name, and running one over the samples of a fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from linefit.core.exceptions import warn_of_undefined
from linefit.core.options import as_count, check_choice
from linefit.core.printing import method_note
from linefit.core.samples import Points, Samples
from linefit.core.types import Answers, Floats, Numbers, Seed
from linefit.estimators.base import Estimator, Solution, each_with_line
from linefit.estimators.profile_weighted import ProfileWeighted
from linefit.intervals import analytic, jackknife, profile, ranks, scores
from linefit.intervals.bootstrap import Bootstrap
from linefit.intervals.cautious import Cautious
from linefit.intervals.exact_fit import is_exact
from linefit.intervals.margins import USUAL_ALPHA, Spread
from linefit.intervals.method import IntervalMethod, Reading, everything_where
from linefit.intervals.spanning import spanned

Answer = TypeVar("Answer")

METHODS: dict[str, type[IntervalMethod]] = {
    "jackknife": jackknife.Jackknife,
    "plain_jackknife": jackknife.PlainJackknife,
    "normal": analytic.Normal,
    "sandwich": analytic.Sandwich,
    "bootstrap": Bootstrap,
    "profile": profile.ErrorProfile,
    "cautious": Cautious,
    "score": scores.Score,
    "scaled_score": scores.ScaledScore,
    "scatter_score": scores.ScatterScore,
    "stated": scores.Stated,
    "scaled": scores.Scaled,
    "adjusted_rank": ranks.AdjustedRank,
    "rank": ranks.Rank,
}
# The interval that a line's own literature gives is the first of these that the line offers.
PUBLISHED = ("normal", "stated", "rank", "plain_jackknife")

# A p-value is sought by halving the range of its depth, which is sqrt(-log p).
DEEPEST_SEARCH = 15  # the least p-value is exp(-15^2), or about 1e-98
HALVINGS = 40  # which leave about ten digits


@dataclass(frozen=True)
class Uncertainty:
    """One interval method, ready to run on one fit."""

    estimator: Estimator
    samples: Samples
    line: Solution
    method: str
    rng: Seed
    n_resamples: int

    def __post_init__(self) -> None:
        check_choice(self.method, "method", self.estimator.intervals)

    @property
    def kind(self) -> type[IntervalMethod]:
        if self.method == "normal" and isinstance(self.estimator, ProfileWeighted):
            return profile.PlugIn  # the textbook's weighted regression
        return METHODS[self.method]

    @property
    def note(self) -> str:
        """Name the method in words, and say where it is described."""
        return method_note(self.kind.title, self.kind.section)

    @property
    def published(self) -> "Uncertainty | None":
        """The method to set beside a default. None if there is none, or this is no default."""
        offered = self.estimator.intervals
        names = [name for name in PUBLISHED if name in offered]
        is_default = self.method in (offered[0], "profile")  # for new points from `ols` too
        return replace(self, method=names[0]) if names and is_default else None

    def errors(self) -> Spread:
        """Return the standard errors."""
        found = self._run(lambda method: method.errors(), fewest_resamples=2)
        self._warn_of(found.undefined)
        return found

    def readings(self, alpha: float) -> tuple[Reading, ...]:
        """Return the sets that an interval must span, to miss with chance `alpha`."""

        def ask(method: IntervalMethod) -> tuple[Reading, ...]:
            blind = _is_blind(method)
            return tuple(everything_where(blind, each) for each in method.readings(alpha))

        found = self._run(ask, _fewest_resamples(alpha))
        self._warn_of(found[0].undefined)
        return found

    def p_value(self, slope: float) -> Floats:
        """Return the greatest chance of missing at which the confidence set still holds `slope`."""

        def bisect(method: IntervalMethod) -> Floats:
            fitted = method.line.slope
            low, high = np.zeros_like(fitted), np.full_like(fitted, DEEPEST_SEARCH)
            # Trying the usual alpha first makes the test agree exactly with the 95% set.
            depth = np.full_like(fitted, np.sqrt(-np.log(USUAL_ALPHA)))
            for _ in range(HALVINGS):
                alpha = np.exp(-depth * depth)
                holds = spanned(fitted, method.readings(alpha)).contains(slope)
                low, high = np.where(holds, low, depth), np.where(holds, depth, high)
                depth = (low + high) / 2
            p_value = np.where(_is_blind(method), 1, np.exp(-depth * depth))
            return np.where(np.isnan(fitted), np.nan, p_value)

        return self._run(bisect, _fewest_resamples(USUAL_ALPHA))

    def _run(self, question: Callable[[IntervalMethod], Answer], fewest_resamples: int) -> Answer:
        """Set the method up on each block of samples, and put the `question` to it."""
        kind = self.kind
        least = self.estimator.parameter_count + kind.spare_points
        self.samples.require(least, f"A standard error or interval by the {self.method} method")

        def work(points: Points, line: Solution, **options: Any) -> Answer:
            return question(kind(self.estimator, points, line, **options))

        if kind is not Bootstrap:
            return each_with_line(work, self.samples, self.line, least=least)
        count = as_count(self.n_resamples, "n_resamples", least=fewest_resamples)
        seed = int(np.random.default_rng(self.rng).integers(2**63))
        total = count * np.size(self.line.slope)
        with tqdm(total=total, desc="Resampling", delay=2, leave=False) as bar:
            resample = partial(work, seed=seed, n_resamples=count, progress=bar.update)
            return each_with_line(resample, self.samples, self.line, least=least, cost=count)

    def _warn_of(self, undefined: Numbers) -> None:
        count = int(np.nansum(undefined))
        if count and self.method == "bootstrap":
            total = self.n_resamples * np.size(self.line.slope)
            message = f"{count} of {total} resamples had no best line, and were left out."
            warn_of_undefined(message)


def _fewest_resamples(alpha: float) -> int:
    """With fewer, even the most extreme resample would cut off more than `alpha` / 2."""
    return round(2 / alpha) - 1


def _is_blind(method: IntervalMethod) -> Answers:
    """Whether the method judges the line by its scatter, and there is none."""
    return method.rests_on_scatter and is_exact(method.points, method.line)

"""What a printed result says when the published interval is much narrower than the default."""

import numpy as np

from linefit.core.samples import Points
from linefit.core.types import Answers, Floats
from linefit.estimators.base import Solution, each_with_line
from linefit.intervals.sets import ConfidenceSet, rounded_with_set
from linefit.intervals.spanning import spanned
from linefit.intervals.uncertainty import Uncertainty

MUCH_WIDER = 2  # a lesser gap is usual with few points, and is not worth a note
DECIDING_SHARE = 0.6  # of the weighted spread along the line; five evenly spaced points give 0.4


def is_much_narrower(published: ConfidenceSet, default: ConfidenceSet) -> Answers:
    """Say whether each published set is under half as wide as the default's."""
    return default.width > MUCH_WIDER * published.width


def narrower_slopes(
    uncertainty: Uncertainty, level: float, default: ConfidenceSet
) -> ConfidenceSet | None:
    """Return the published set of slopes, if the default is more than twice as wide."""
    rival = uncertainty.published
    if rival is None:
        return None
    published = spanned(rival.line.slope, rival.readings(1 - level))
    return published if is_much_narrower(published, default) else None


def because(method: str, caveat: str) -> str:
    """Write the sentence that every result uses."""
    return (
        f'The published interval (`method="{method}"`) is under half as wide, because it {caveat}.'
        " Quote it only if you know that to be so."
    )


def why_wider(uncertainty: Uncertainty) -> str:
    """Say what the published interval assumes that the default does not."""
    rival = uncertainty.published
    assert rival is not None
    reason = because(rival.method, rival.kind.caveat)
    if uncertainty.method == "jackknife" and _greatest_share(uncertainty) > DECIDING_SHARE:
        return f"One point decides the slope, and its residual cannot show its error. {reason}"
    return reason


def note_on_new_points(
    uncertainty: Uncertainty, default: ConfidenceSet, published: ConfidenceSet
) -> str:
    """Give each published set that is under half as wide as the default's, and say why it is."""
    starts, ends = np.ravel(published.start), np.ravel(published.end)
    given = []
    for i in np.flatnonzero(is_much_narrower(published, default)):
        start, end = starts[i], ends[i]
        _, limits = rounded_with_set((start + end) / 2, ConfidenceSet(start, end))
        given.append(limits if starts.size == 1 else f"{limits} for point {i + 1}")
    return f"{why_wider(uncertainty)} It gives {', and '.join(given)}." if given else ""


def _greatest_share(uncertainty: Uncertainty) -> Floats:
    """The greatest share that any one point has in fixing the slope."""

    def share(points: Points, line: Solution) -> Floats:
        feet = uncertainty.estimator.feet(points, line)
        arms = feet.x / feet.sd
        squares = (arms / abs(arms).max(axis=-1, keepdims=True)) ** 2
        return 1 / squares.sum(axis=-1)

    return each_with_line(share, uncertainty.samples, uncertainty.line)

"""The one way from points to a fitted line, which every named function takes."""

from dataclasses import replace
from functools import cache
from inspect import Parameter, signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linefit.core.exceptions import UndefinedLineError, warn_of_undefined
from linefit.core.inputs import as_error_bars, as_samples
from linefit.core.options import check_choice
from linefit.core.samples import Samples, plain
from linefit.core.types import NanPolicy
from linefit.estimators.base import Estimator
from linefit.estimators.registry import METHODS
from linefit.fits.bar_results import ScatterFit, YorkFit
from linefit.fits.line_fit import LineFit
from linefit.fits.weighted import WeightedFit

RESULTS: dict[str, type[LineFit]] = {
    "wls": WeightedFit,
    "york": YorkFit,
    "intrinsic_scatter": ScatterFit,
}


def fit_line(
    method: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    through_origin: bool = False,
    nan_policy: NanPolicy = "raise",
    **options: Any,
) -> LineFit:
    """Fit a line by the name of its method, with the options of the function of that name.

    Examples
    --------
    >>> round(fit_line("deming", [0, 1, 2, 3, 4], [1, 2, 6, 7, 9], x_sd=1, y_sd=2).slope, 6)
    2.147953
    """
    estimator, samples = checked_problem(
        method, x, y, through_origin=through_origin, nan_policy=nan_policy, **options
    )
    line = samples.each(estimator.solve, least=2)
    slope = plain(line.slope)
    undefined = np.count_nonzero(np.isnan(slope))
    if undefined and np.ndim(slope) == 0:
        raise UndefinedLineError(f"`{method}` has no best line: {_why(estimator, samples)}.")
    if undefined:
        message = f"{undefined} of {slope.size} fits have no best line; their slopes are NaN."
        warn_of_undefined(message)
    centre = plain(line.x), plain(line.y)
    return RESULTS.get(method, LineFit)(slope, centre, method, estimator, samples, line)


def checked_problem(
    method: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    through_origin: bool = False,
    nan_policy: NanPolicy = "raise",
    **options: Any,
) -> tuple[Estimator, Samples]:
    """Check the arguments of `fit_line`, and return the estimator and the points."""
    check_choice(method, "method", METHODS)
    entry = METHODS[method]
    settings = _checked_settings(method, options)
    if entry.bars:
        samples = as_error_bars(x, y, **settings, nan_policy=nan_policy, batches=True)[0]
        estimator = entry.estimator()
    else:
        samples, estimator = as_samples(x, y, nan_policy), entry.estimator(**settings)
    if through_origin:
        check_choice(method, "method", [name for name in METHODS if METHODS[name].allows_origin])
        title = f"{estimator.title} through the origin"
        estimator = replace(estimator, through_origin=True, title=title)
    estimator.check(samples)
    return estimator, samples


@cache
def _defaults(method: str) -> dict[str, Any]:
    """Return a method's own settings, each with its default, or with `Parameter.empty`."""
    entry = METHODS[method]
    parameters = signature(entry.estimator).parameters
    return dict(entry.bars) or {name: each.default for name, each in parameters.items()}


def _checked_settings(method: str, options: dict[str, Any]) -> dict[str, Any]:
    defaults = _defaults(method)
    unknown = [name for name in options if name not in defaults]
    if unknown:
        general = ["through_origin"] if METHODS[method].allows_origin else []
        known = ", ".join(f"`{name}`" for name in [*defaults, *general, "nan_policy"])
        raise TypeError(f"`{method}` has no setting `{unknown[0]}`. It takes {known}.")
    settings = defaults | options
    lacking = [f"`{name}`" for name, value in settings.items() if value is Parameter.empty]
    if lacking:
        raise TypeError(f"`{method}` needs {' and '.join(lacking)}.")
    return settings


def _why(estimator: Estimator, samples: Samples) -> str:
    m = samples.each(estimator.moments, least=2)
    if m.s_x == m.s_y == 0:
        return "all the points coincide. A line needs two different points"
    if m.s_x == 0 or m.s_y == 0:
        constant = "x" if m.s_x == 0 else "y"
        return f"`{constant}` is constant. `major_axis` gives the line through such points"
    return estimator.why_undefined

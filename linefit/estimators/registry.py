"""The one list of methods. A new line is a file with its estimator, and an entry here."""

from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Any, NamedTuple

from linefit.estimators import closed_form
from linefit.estimators.base import Estimator
from linefit.estimators.passing_bablok import PassingBablok
from linefit.estimators.profile_weighted import ProfileWeighted
from linefit.estimators.weighted_deming import weighted_deming
from linefit.estimators.york import IntrinsicScatter, York


class Style(NamedTuple):
    """The name, colour and dash pattern that a method keeps in every figure."""

    label: str
    color: str
    dashes: tuple[float, ...]


class Method(NamedTuple):
    """A named line."""

    estimator: Callable[..., Estimator]  # checks the user's options, and returns the estimator
    style: Style
    compared: bool = False  # it needs no options and implies an error ratio, so `compare` shows it
    bars: Mapping[str, Any] = {}  # if each point has its own errors: their settings and defaults
    allows_origin: bool = False  # it honours `through_origin`


BARS = {"x_sd": Parameter.empty, "y_sd": Parameter.empty, "correlation": 0.0}  # `empty`: no default

METHODS = {
    "ols": Method(
        lambda: closed_form.OLS,
        Style("y on x", "#0072B2", (5, 2)),
        compared=True,
        allows_origin=True,
    ),
    "bisector": Method(
        closed_form.bisector,
        Style("bisector", "#2A8AB5", (5, 1.5, 1.2, 1.5, 1.2, 1.5)),
        compared=True,
    ),
    "reduced_major_axis": Method(
        lambda: closed_form.REDUCED,
        Style("reduced major axis", "#A8508A", (6, 1.5, 1.5, 1.5)),
        compared=True,
        allows_origin=True,
    ),
    "ranged_major_axis": Method(
        closed_form.ranged, Style("ranged major axis", "#8C6D00", (3, 1.5)), compared=True
    ),
    "major_axis": Method(
        lambda: closed_form.MAJOR_AXIS,
        Style("major axis", "#C44E00", ()),
        compared=True,
        allows_origin=True,
    ),
    "ols_inverse": Method(
        lambda: closed_form.INVERSE, Style("x on y", "#007A5A", (1, 1.5)), compared=True
    ),
    "wls": Method(
        lambda: ProfileWeighted(),
        Style("weighted y on x", "#B35900", (10, 1.5)),
        allows_origin=True,
    ),
    "deming": Method(closed_form.deming, Style("Deming", "#5D3A9B", (9, 2)), allows_origin=True),
    "york": Method(York, Style("York", "#A50F15", (12, 2, 3, 2)), bars=BARS, allows_origin=True),
    "intrinsic_scatter": Method(
        IntrinsicScatter,
        Style("scatter fit", "#00798C", (7, 1.5, 3, 1.5)),
        bars=BARS | {"y_sd": 0.0},  # the scatter takes up any error in y that is not stated
    ),
    "weighted_deming": Method(weighted_deming, Style("weighted Deming", "#B0306A", (4, 1.5))),
    "passing_bablok": Method(
        lambda: PassingBablok(), Style("Passing-Bablok", "#4F7A00", (8, 1.5, 1, 1.5))
    ),
}

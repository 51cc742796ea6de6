"""What a result says about the published interval."""

import numpy as np
import pytest

import linefit as lf
from linefit.intervals.published import why_wider

NOISE = np.resize([0.1, -0.2, 0.15, 0.05, -0.1], 9)


def blames_one_point(fit):
    return why_wider(fit._uncertainty(None)).startswith("One point decides")


@pytest.mark.parametrize("nan_policy", ["raise", "omit"])
@pytest.mark.parametrize("unit", [1e-150, 1, 1e150])
@pytest.mark.parametrize(("far", "decides"), [(4.2, False), (4.4, True)])
def test_one_point_decides_if_it_has_over_three_fifths_of_the_spread(
    far, decides, unit, nan_policy
):
    x = np.append(np.resize([1.0, -1], 8), far)
    squares = (x - x.mean()) ** 2
    assert (squares.max() > 0.6 * squares.sum()) == decides
    y = x + NOISE
    if nan_policy == "omit":
        x, y = np.append(x, 0), np.append(y, np.nan)
    assert blames_one_point(lf.ols(unit * x, y, nan_policy=nan_policy)) == decides


@pytest.mark.parametrize(("its_bar", "decides"), [(0.1, True), (50, False)])
def test_a_far_point_with_a_long_bar_decides_nothing(its_bar, decides):
    x, y_sd = np.append(np.arange(8.0), 40), np.append(np.full(8, 0.1), its_bar)
    assert blames_one_point(lf.intrinsic_scatter(x, x + NOISE, x_sd=0, y_sd=y_sd)) == decides


def test_only_the_jackknife_is_widened_by_a_deciding_point():
    x = np.append(np.arange(8.0), 40)
    assert not blames_one_point(lf.york(x, x + NOISE, x_sd=0, y_sd=0.01))


def test_the_note_numbers_the_new_points_only_if_there_are_several():
    standards = lf.datasets.toluene()
    fit = lf.ols(standards.amount_pg, standards.peak_area)
    published = fit.prediction_interval(15_000, "normal")
    limits = f"{round(published.low, -1):.0f} to {round(published.high, -1):.0f}"
    assert fit.prediction_interval(15_000).note.endswith(f"It gives {limits}.")
    assert fit.prediction_interval([10] * 4 + [15_000]).note.endswith(f"{limits} for point 5.")
    assert not fit.prediction_interval([15_000] * 6).note


def test_a_calibration_prints_its_note_if_it_has_one():
    standards = lf.datasets.toluene()
    fit = lf.ols(standards.amount_pg, standards.peak_area)
    assert "under half as wide" in " ".join(repr(fit.calibrate(20_000)).split())
    assert repr(fit.calibrate(45)).endswith("#method-profile`).")
    assert not lf.ols(standards.amount_pg, [standards.peak_area]).prediction_interval(15_000).note

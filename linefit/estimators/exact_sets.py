"""The slopes that normal theory cannot rule out, for the closed forms that have such a test.

Each takes the moments, the fitted slope, the error ratio, and `reach`, which is the critical t
times sqrt((1 - r^2) / degrees of freedom). Each returns the start and end of the set. If the
start is above the end, the set runs through the vertical.
"""

from collections.abc import Callable

import numpy as np

from linefit.core.line import arc
from linefit.core.moments import Moments
from linefit.core.types import Floats, Numbers
from linefit.estimators.formulas import axis_shape

ExactSet = Callable[[Moments, Floats, Numbers, Floats], tuple[Floats, Floats]]


def inverse(m: Moments, slope: Floats, delta: Numbers, reach: Floats) -> tuple[Floats, Floats]:
    """The reciprocals of the t limits for x on y."""
    return m.k / (m.r + reach), m.k / (m.r - reach)


def reduced(m: Moments, slope: Floats, delta: Numbers, reach: Floats) -> tuple[Floats, Floats]:
    """The slopes b for which y - bx and y + bx are not significantly correlated.

    References
    ----------
    Pitman (1939). A note on normal correlation. Biometrika 31, 9-12.
    """
    factor = np.hypot(1, reach) + reach
    stretch = factor ** np.sign(slope)  # a negative slope is least where it is steepest
    return slope / stretch, slope * stretch


def axis(m: Moments, slope: Floats, delta: Numbers, reach: Floats) -> tuple[Floats, Floats]:
    """The fan of lines for which positions along and across are not significantly correlated.

    References
    ----------
    Creasy (1956). Confidence limits for the gradient in the linear functional relationship.
        Journal of the Royal Statistical Society, Series B 18, 65-69.
    Jolicoeur and Mosimann (1968) give the same set for the major axis.
    """
    _, q, gap = axis_shape(m, delta)
    sine_of_width = 2 * reach * q / gap
    rules_out_none = sine_of_width > 1
    half_width = np.where(rules_out_none, np.pi, np.arcsin(sine_of_width) / 2)
    return arc(slope, delta, -half_width, half_width)

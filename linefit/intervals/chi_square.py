"""What a fit with error bars can do that others cannot: check those bars against the data."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from linefit.core.printing import written_p
from linefit.core.samples import plain
from linefit.core.types import Answers, Counts, Numbers
from linefit.intervals.margins import USUAL_ALPHA

# Bars that are two SDs long give an MSWD near 0.25. With many points, even 0.9 is beyond chance.
FAR_TOO_SMALL, BEYOND_CHANCE = 0.6, 0.999


@dataclass(frozen=True, eq=False, repr=False)
class Goodness:
    """The scatter about a fit, in units of the error bars.

    Attributes
    ----------
    chi_square : float
        The sum of squared errors, each in units of its stated standard deviation.
    degrees_of_freedom : int
        The number of points less the number of parameters.
    """

    chi_square: Numbers
    degrees_of_freedom: Counts

    @property
    def mswd(self) -> Numbers:
        """The mean squared weighted deviation, near 1 if the model and error bars are right."""
        return plain(self.chi_square / self._degrees)

    @property
    def p_value(self) -> Numbers:
        """The chance of this much scatter or more, if the model and error bars are right."""
        return plain(chdtrc(self._degrees, self.chi_square))

    @property
    def scatter_is_far_too_small(self) -> Answers:
        """Whether the MSWD is below 0.6 and beyond chance, as when the bars are two SDs long."""
        return (self.p_value > BEYOND_CHANCE) & (self.mswd < FAR_TOO_SMALL)

    @property
    def _degrees(self) -> Numbers:
        return np.where(np.greater(self.degrees_of_freedom, 0), self.degrees_of_freedom, np.nan)

    def _verdict(self) -> str:
        if not self.degrees_of_freedom:
            return "There are too few points to check the error bars."
        if self.scatter_is_far_too_small:
            return (
                f"The scatter (MSWD = {self.mswd:.3g}) is far too small for the error bars. Look"
                " for errors given as two SDs, percentages or variances, for a missing"
                " correlation, and for an error that all the points share."
            )
        evidence = f"MSWD = {self.mswd:.3g}, {written_p(float(self.p_value))}"
        finding = "too large" if self.p_value < USUAL_ALPHA else "not too large"
        return f"The scatter ({evidence}) is {finding} for the error bars."

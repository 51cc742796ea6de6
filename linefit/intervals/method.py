"""What an interval method is: all that the rest of the package knows about one."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from linefit.core.samples import Points
from linefit.core.types import Answers, Numbers
from linefit.estimators.base import Estimator, Solution
from linefit.intervals.margins import Margins, Spread, critical_t

if TYPE_CHECKING:
    from linefit.intervals.profile import Mixture

# The sets under one assumption about the errors. An interval may span several.
Reading: TypeAlias = "Margins | Mixture"


def everything_where(condition: Answers, reading: Reading) -> Reading:
    """Rule out no slope in the samples for which `condition` holds."""
    start = np.where(condition, -np.inf, reading.start)
    end = np.where(condition, np.inf, reading.end)
    return reading._replace(start=start, end=end)


def only_where(condition: Answers, margins: Margins) -> Margins:
    """Let the margins count only in the samples for which `condition` holds."""
    return margins._replace(dropped=np.logical_not(condition))


class IntervalMethod(ABC):
    """A method, applied to some samples. It does its heavy work once, for every level."""

    title: str  # its name in words
    section: str  # where the methods page describes it
    caveat = ""  # for a published method: what it assumes that the default does not
    spare_points = 1  # needed beyond one for each parameter
    rests_on_scatter = True  # so points exactly on a line leave it nothing to go by

    def __init__(self, estimator: Estimator, points: Points, line: Solution) -> None:
        self.estimator, self.points, self.line = estimator, points, line
        self.degrees = points.n - estimator.parameter_count

    @abstractmethod
    def errors(self) -> Spread:
        """Return the standard errors."""

    def readings(self, alpha: Numbers) -> tuple[Reading, ...]:
        """Return the sets that an interval must span, to miss with chance `alpha`."""
        return (self.margins(alpha),)

    def margins(self, alpha: Numbers) -> Margins:
        """Return the method's main sets: by default, Student's t times the standard errors."""
        return self.errors().times(critical_t(alpha, self.degrees))

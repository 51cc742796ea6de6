"""The standard errors and confidence sets of a plane or a curve, as users receive them."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from linefit.core.printing import Printable, Report, method_note
from linefit.core.types import Floats
from linefit.intervals.cautious import Cautious
from linefit.intervals.jackknife import Jackknife
from linefit.intervals.line_interval import errors_report
from linefit.intervals.published import because, is_much_narrower
from linefit.intervals.sets import ConfidenceSet, estimate_rows

# Each method's name in words, and its section of the methods page.
IN_WORDS = {
    "cautious": (Cautious.title, Cautious.section),
    "stated": ("the first-order formula", Cautious.section),
    "scaled": ("the first-order formula, scaled by the scatter", Cautious.section),
    "jackknife": (Jackknife.title, Jackknife.section),
    "normal": ("normal theory", Jackknife.section),
}


@dataclass(frozen=True, eq=False, repr=False)
class ParameterErrors(Printable):
    """The standard errors of a plane or a curve, and the `method` that found them."""

    method: str
    names: list[str]
    influences: Floats  # how far each parameter (row) is moved by each independent error (column)

    @property
    def parameters(self) -> Floats:
        """One for each of the fit's `parameters`."""
        return np.hypot.reduce(self.influences, axis=1, initial=0)

    @property
    def covariance_matrix(self) -> Floats:
        """The covariance of each pair of parameters."""
        return self.influences @ self.influences.T

    def _report(self) -> Report:
        return errors_report(self.method, self.names, self.parameters)


@dataclass(frozen=True, eq=False, repr=False)
class ParameterInterval(Printable):
    """The confidence sets of a plane or a curve: `parameters[i]` is that of parameter i."""

    method: str
    confidence_level: float
    parameters: ConfidenceSet
    _names: list[str]
    _estimates: Floats

    def rows(self) -> list[list[str]]:
        """Return the printed table, as text."""
        rows = zip(self._names, self._estimates, self.parameters, strict=True)
        return estimate_rows(self.confidence_level, *rows)

    def notes(self) -> list[str]:
        """Return the sentences printed under that table."""
        return [method_note(*IN_WORDS[self.method])]

    def notes_beside(self, published: "ParameterInterval", caveat: str) -> list[str]:
        """Return those sentences, and any `published` set that is under half as wide."""
        much_narrower = np.ravel(is_much_narrower(published.parameters, self.parameters))
        rows = compress(published.rows()[1:], much_narrower)
        given = [f"{limits} for {name}" for name, _, limits in rows]
        if not given:
            return self.notes()
        reason = because(published.method, caveat)
        return [*self.notes(), f"{reason} It gives {', and '.join(given)}."]

    def _report(self) -> Report:
        return Report("Confidence sets", self.rows(), self.notes())

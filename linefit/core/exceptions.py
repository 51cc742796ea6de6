"""What linefit raises, beyond `ValueError` and `TypeError`."""

import inspect
import warnings


class UndefinedLineError(ValueError):
    """The data are valid, but no single line (or plane) fits them best."""


class UndefinedLineWarning(RuntimeWarning):
    """Some fits of a batch, or some resamples of a bootstrap, have no best line."""


class ConvergenceError(RuntimeError):
    """An iterative fit stopped without finding a well-determined minimum."""


def warn_of_undefined(message: str) -> None:
    """Warn at the user's own line. Python shows a warning only once for each line that it names."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("linefit."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UndefinedLineWarning, stacklevel=level)

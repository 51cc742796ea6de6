"""How far off a line could be.

Start with `method.py` and `margins.py`, which every method shares. The jackknife is in Chapter 10,
score sets in 12, ranks in 16, groups in 17 and the error profile in 18. Planes are in Chapter 5,
and curves in 8. The methods page specifies each.
"""

from linefit.intervals.sets import rounded_with_set

__all__ = ["rounded_with_set"]

"""Shapes, lines and labels that suit any axes, logarithmic or not."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.lines import Line2D
from matplotlib.text import Text

from linefit.core.types import Floats

DIAGONAL = np.linspace((0, 0), (1, 1), 400)  # of the axes, in steps of a pixel or two


def add_shapes(ax: Axes, shapes: Collection, vertices: Floats) -> None:
    """Add a collection, and bring its vertices into view."""
    # On logarithmic axes, matplotlib 3.10 would make room for the vertices' logarithms instead.
    ax.add_collection(shapes, autolim=False)
    ax.update_datalim(vertices.reshape(-1, 2))
    ax.autoscale_view()


class StraightLine(Line2D):
    """A line that is straight in the data, and so may be curved on logarithmic axes.

    It runs through `point` and right across the axes, or between the two x values of `span`.
    """

    def __init__(self, point: Any, slope: Any, span: Any = (-np.inf, np.inf), **look: Any) -> None:
        x0, y0 = point
        super().__init__([x0], [y0], **look)
        self.point, self.slope, self.span = point, slope, span

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        x0, y0 = self.point
        # Steps that are even on the page, both across and up, follow a bend on either scale.
        page_to_data = ax.transAxes - ax.transData
        across, up = page_to_data.transform(DIAGONAL).T
        if np.isinf(self.slope):
            self.set_data(np.full_like(up, x0), up)
        else:
            rising = x0 + (up - y0) / self.slope if self.slope else across
            in_view = np.append(across, rising).clip(*ax.get_xbound())
            x = np.unique(in_view.clip(*self.span))
            self.set_data(x, y0 + self.slope * (x - x0))
        super().draw(renderer)


class SlantedText(Text):
    """Text that lies along a line, given two points on the line that are close together."""

    ends: Floats

    def get_rotation(self) -> float:
        start, end = self.get_transform().transform(self.ends)
        run, rise = end - start
        degrees = np.degrees(np.arctan2(rise, run))
        return float((degrees + 90) % 180 - 90)  # never upside down

"""A scrolling graph of frame times, with one stacked bar per frame."""

from collections.abc import Mapping
from math import ceil, log2

import numpy as np

from game.core.frame_profile import FRAME_BUDGET_MS
from game.gfx.colour import Colour
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect

HISTORY_FRAME_COUNT = 72
OUTLIER_COUNT = 3
MIN_SCALE_MS = 1.25
MIN_SEGMENT_HEIGHT = 0.25


class FrameGraph:
    def __init__(self, colours: Mapping[str, Colour]) -> None:
        """`colours` names the segments of a bar, from the bottom up."""
        self.max_ms = MIN_SCALE_MS
        self._names = list(colours)
        self._palette = np.array([colour[:3] for colour in colours.values()])
        self._edges_ms = np.zeros((HISTORY_FRAME_COUNT, len(colours) + 1))
        """One row per frame, oldest first. Column 0 is the base of the bar."""

    def add_frame(self, segment_ms: Mapping[str, float]) -> None:
        self._edges_ms[:-1] = self._edges_ms[1:]
        self._edges_ms[-1, 1:] = np.cumsum([segment_ms.get(name, 0) for name in self._names])

    def fit_scale(self) -> None:
        """Fit `max_ms` to all but the tallest bars. It changes in powers of two, so that it is stable."""
        heights_ms = np.sort(self._edges_ms[:, -1])
        peak_ms = heights_ms[-1 - OUTLIER_COUNT] or heights_ms[-1]
        self.max_ms = MIN_SCALE_MS * 2 ** ceil(log2(max(peak_ms / MIN_SCALE_MS, 1)))

    def draw(self, ui: Ui, rect: Rect) -> None:
        """Draw the bars, and a line at `FRAME_BUDGET_MS` if it is within the scale."""
        ui.canvas.draw_box(rect, theme.INSET_FILL, 3)
        height_per_ms = rect.h / self.max_ms
        edges = np.minimum(self._edges_ms, self.max_ms) * height_per_ms
        heights, bar_spacing = edges[:, 1:] - edges[:, :-1], rect.w / HISTORY_FRAME_COUNT
        bars, segments = np.nonzero(heights > MIN_SEGMENT_HEIGHT)
        half_heights = heights[bars, segments] / 2
        red, green, blue = self._palette[segments].T
        ui.canvas.draw_boxes(
            (rect.x + (bars + 0.5) * bar_spacing, rect.bottom - edges[bars, segments] - half_heights),
            (bar_spacing / 2 - 0.5, half_heights + 0.1),
            Colour(red, green, blue, 1),
        )
        if self.max_ms > FRAME_BUDGET_MS:
            budget_y = round(rect.bottom - FRAME_BUDGET_MS * height_per_ms)
            ui.canvas.draw_box((rect.x, budget_y, rect.w, 1), theme.TEXT_COLOUR.scale_alpha(0.7))

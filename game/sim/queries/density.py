"""Estimates how many enemies a shape contains, at a cost that does not depend on the shape's size."""

import numpy as np

from game.core.arrays import Array, Rows
from game.sim.state.pools import Enemies

MIN_CELL_SIZE = 32
MAX_AXIS_CELL_COUNT = 64


class DensityGrid:
    """A summed-area table of the enemy count per cell. `enemies` must not be empty."""

    def __init__(self, enemies: Enemies) -> None:
        self._left, self._top = float(enemies.x.min()), float(enemies.y.min())
        extent = max(float(enemies.x.max()) - self._left, float(enemies.y.max()) - self._top)
        self._cell_size = max(extent / (MAX_AXIS_CELL_COUNT - 1), MIN_CELL_SIZE)
        # The first row and column stay empty, so that entry (i, j) is the count before row i and column j.
        self._width = width = int(extent / self._cell_size) + 3
        cells = self._get_edge(enemies.y - self._top, 1) * width + self._get_edge(enemies.x - self._left, 1)
        self._sums = np.bincount(cells, minlength=width * width).reshape(width, width).cumsum(0).cumsum(1)

    def estimate_counts(
        self, x: Array, y: Array, half_width: Array, half_height: Array, area: Array
    ) -> Array:
        """Return `area` times the mean enemy density of each box centred on (`x`, `y`)."""
        x, y, sums = x - self._left, y - self._top, self._sums
        left, right = self._get_edge(x - half_width, 0), self._get_edge(x + half_width, 1)
        top = self._get_edge(y - half_height, 0) * self._width
        bottom = self._get_edge(y + half_height, 1) * self._width
        count = sums.take(bottom + right) - sums.take(bottom + left)
        count += sums.take(top + left) - sums.take(top + right)
        # Rounding outwards to cell edges adds one cell per axis on average.
        box_area = (2 * half_width + self._cell_size) * (2 * half_height + self._cell_size)
        estimate: Array = count * np.minimum(area / box_area, 1)
        return estimate

    def _get_edge(self, offset: Array, shift: int) -> Rows:
        """Return the index of the cell edge before each `offset` from the origin, plus `shift`."""
        edge: Rows = (offset / self._cell_size + shift).clip(0, self._width - 1).astype(np.intp)
        return edge

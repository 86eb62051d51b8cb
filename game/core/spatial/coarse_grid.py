"""A grid that samples the points near each query."""

from functools import lru_cache

import numpy as np

from game.core.arrays import F32, Rows, gather, get_bounds
from game.core.spatial.axis import GridAxis, get_cells
from game.core.vectors import compute_squared_length


class CoarseGrid:
    """Stores one point per large cell, so that finding a nearby point costs the same at any density."""

    SENTINEL = np.array([1e9], np.float32)
    MAX_ARGMIN_QUERIES = 400
    PRIORITIES = np.arange(9, 0, -1, dtype=np.uint8)[:, None]

    def __init__(self, x: F32, y: F32, cell_size: float) -> None:
        self._cell_size = cell_size
        self._x_axis = GridAxis(*get_bounds(x), cell_size, padding=3)
        self._y_axis = GridAxis(*get_bounds(y), cell_size, padding=3)
        width = self._x_axis.cell_count
        self._point_indices = np.empty(width * self._y_axis.cell_count, np.intp)
        self._point_indices.fill(-1)
        np.maximum.at(self._point_indices, get_cells(self._x_axis, self._y_axis, x, y), np.arange(len(x)))
        # Empty cells hold index -1, which selects this appended sentinel position.
        self._x = np.concatenate((x, self.SENTINEL))[self._point_indices]
        self._y = np.concatenate((y, self.SENTINEL))[self._point_indices]
        self._neighbour_offsets = _get_neighbour_offsets(width)

    def find_nearby(self, x: F32, y: F32) -> Rows:
        """Return a column per query of the points in its 3x3 cell neighbourhood, with -1 for empty cells."""
        return gather(self._point_indices, self._neighbour_offsets[:, None] + self._get_corner_cells(x, y))

    def find_nearest(self, x: F32, y: F32) -> Rows:
        """Return the nearest point in each query's 3x3 cell neighbourhood, or -1."""
        corner = self._get_corner_cells(x, y)
        cells = self._neighbour_offsets[:, None] + corner
        distance = compute_squared_length(gather(self._x, cells) - x, gather(self._y, cells) - y)
        # numpy does not vectorise `argmin` along the first axis, so a large batch reduces priorities instead.
        nearest = (
            distance.argmin(0)
            if len(x) <= self.MAX_ARGMIN_QUERIES
            else 9 - ((distance == distance.min(0)) * self.PRIORITIES).max(0)
        )
        return self._point_indices[corner + self._neighbour_offsets.take(nearest)]

    def _get_corner_cells(self, x: F32, y: F32) -> Rows:
        corner = self._y_axis.get_cell_index(y, -self._cell_size, end_margin=2) * self._x_axis.cell_count
        return corner + self._x_axis.get_cell_index(x, -self._cell_size, end_margin=2)


@lru_cache(maxsize=256)
def _get_neighbour_offsets(width: int) -> Rows:
    return np.array([row * width + column for row in range(3) for column in range(3)])

"""Chooses between a grid and testing every pair, for each batch of range queries."""

import numpy as np

from game.core.arrays import F32, Array, argsort_stable, find_rows
from game.core.spatial.grid import ROUNDING_MARGIN, NeighbourPairs, Segments, SpatialGrid
from game.core.vectors import compute_squared_length


class BruteForceSearch:
    """Answers the queries of a `SpatialGrid` by testing every pair, which has no setup cost."""

    def __init__(self, x: F32, y: F32) -> None:
        self._x, self._y = x, y

    def find_pairs(
        self, x: Array, y: Array, radius: Array, max_radius: float, segments: Segments | None = None
    ) -> NeighbourPairs:
        limit = np.square(radius + ROUNDING_MARGIN)
        # numpy vectorises efficiently only along the last axis, so the longer array uses that axis.
        if len(x) > len(self._x):
            dx, dy = self._x[:, None] - x, self._y[:, None] - y
            point_index, query_index = np.divmod(
                find_rows((compute_squared_length(dx, dy) < limit).ravel()), len(x)
            )
            order = argsort_stable(query_index)
            query_index, point_index = query_index[order], point_index[order]
        else:
            dx, dy = self._x - x[:, None], self._y - y[:, None]
            is_close = compute_squared_length(dx, dy) < limit[:, None]
            query_index, point_index = np.divmod(find_rows(is_close.ravel()), len(self._x))
        return NeighbourPairs(
            query_index,
            point_index,
            self._x[point_index] - x[query_index],
            self._y[point_index] - y[query_index],
        )


type PointSearch = SpatialGrid | BruteForceSearch


class NeighbourQuery:
    """Selects the faster `PointSearch` for each batch of queries, and caches the `SpatialGrid`."""

    MAX_BRUTE_FORCE_PAIRS = 24_000
    MIN_MASKED_QUERIES = 8192
    """Band masks save time from this many queries, plus one for every two points."""

    def __init__(self, x: F32, y: F32, query_radius: float) -> None:
        self._x, self._y, self._query_radius = x, y, query_radius
        self._grid: SpatialGrid | None = None

    def prepare_queries(self, query_count: int) -> PointSearch:
        """Return a read-only search. `query_count` affects its speed and the order of a query's points."""
        if query_count * len(self._x) <= self.MAX_BRUTE_FORCE_PAIRS:
            return BruteForceSearch(self._x, self._y)
        self._grid = self._grid or SpatialGrid(self._x, self._y, self._query_radius)
        if query_count >= self.MIN_MASKED_QUERIES + len(self._x) // 2:
            self._grid.build_band_masks()
        return self._grid

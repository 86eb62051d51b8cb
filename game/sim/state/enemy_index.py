"""The spatial index of the enemies. It is valid until they next move, spawn or are removed.

`EnemySpatialIndex` builds and caches grids, so only one thread may use it. Its `prepare_*` methods return
read-only query objects, which threads may share. A tick that prepares no query builds no grid.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from game.core.arrays import F32, Rows, find_rows, gather
from game.core.parallel import Task
from game.core.spatial.coarse_grid import CoarseGrid
from game.core.spatial.grid import NeighbourPairs, Segments
from game.core.spatial.search import NeighbourQuery, PointSearch
from game.core.vectors import compute_squared_length
from game.sim.state.pools import Enemies

LARGE_RADIUS = 28
"""Enemies with a larger radius use a separate grid, so that one boss does not widen every query."""

DEFAULT_QUERY_RADIUS = 20
"""The grid is sized for query radii up to this value. Larger queries use a slower path."""

HOMING_CELL_SIZE = 192
"""A homing shot always finds enemies within this distance, and none beyond twice it in x or y."""


class RangeQueries:
    """Finds the enemies within a distance of each query point."""

    __slots__ = "_enemies", "_partitions"

    def __init__(
        self, enemies: Enemies, partitions: list[tuple[PointSearch, Rows | None, float, float]]
    ) -> None:
        """Each partition is a search, its enemy rows (None for all rows), their maximum radius, and the sum
        of that and the maximum query radius.
        """
        self._enemies, self._partitions = enemies, partitions

    def find_nearby(
        self, x: F32, y: F32, query_radius: F32, segments: Segments | None = None
    ) -> NeighbourPairs:
        """Return the enemies within `query_radius` of each point, and possibly some further away.

        With `segments`, enemies that do not touch them may be omitted.
        """
        parts = []
        for search, rows, radius, max_distance in self._partitions:
            widened_segments = segments and Segments(*segments[:2], segments.half_width + radius)
            pairs = search.find_pairs(x, y, query_radius + radius, max_distance, widened_segments)
            parts.append(
                pairs if rows is None else pairs._replace(point_index=gather(rows, pairs.point_index))
            )
        return NeighbourPairs.concatenate_parts(parts)

    def find_overlapping(self, x: F32, y: F32, query_radius: F32) -> NeighbourPairs:
        """Return exactly the enemies whose circles are within `query_radius` of each point."""
        pairs = self.find_nearby(x, y, query_radius)
        limit = gather(query_radius, pairs.query_index) + gather(self._enemies.radius, pairs.point_index)
        return pairs.select_rows(find_rows(compute_squared_length(pairs.dx, pairs.dy) < limit * limit))


class NeighbourQueries:
    """Samples a fixed number of enemies around each query point, at two cell sizes."""

    __slots__ = "_coarse_grid", "_fine_grid"

    def __init__(self, fine_grid: CoarseGrid, coarse_grid: CoarseGrid) -> None:
        self._fine_grid, self._coarse_grid = fine_grid, coarse_grid

    def find_neighbours(self, x: F32, y: F32) -> Rows:
        """Return one column of enemy rows per point, with -1 for each empty cell."""
        return np.concatenate((self._fine_grid.find_nearby(x, y), self._coarse_grid.find_nearby(x, y)))


type _Grids = list[tuple[NeighbourQuery, Rows | None, float]]
"""Each grid, with its enemy rows (None for all rows) and their maximum radius."""


class EnemySpatialIndex:
    def __init__(self, enemies: Enemies) -> None:
        self._enemies = enemies
        self._grids: _Grids = []
        self._prefetch_task: Task[tuple[float, _Grids]] | None = None

    def prefetch_grids(self, predict_query_radius: Callable[[], F32]) -> None:
        """Build the grids on another thread. They are used only if they have the size that the first call of
        `prepare_queries` asks for, so a wrong prediction changes no result.
        """

        def build_grids() -> tuple[float, _Grids]:
            query_radius = predict_query_radius()
            grids = self._build_grids(grid_radius := min(float(query_radius.max()), DEFAULT_QUERY_RADIUS))
            for grid, _, _ in grids:
                grid.prepare_queries(len(query_radius))
            return grid_radius, grids

        if not self._grids:
            self._prefetch_task = Task(build_grids).start()

    def prepare_queries(self, query_radius: F32) -> RangeQueries:
        """Prepare one range query per value of `query_radius`. They may be run in several blocks.

        The first call of a tick sets the cell size.
        """
        max_radius = query_radius[query_radius.argmax()] if len(query_radius) else np.float32(0)
        if not self._grids:
            grid_radius = min(float(max_radius), DEFAULT_QUERY_RADIUS)
            predicted_radius, grids = self._prefetch_task.get_result() if self._prefetch_task else (None, [])
            self._grids = grids if predicted_radius == grid_radius else self._build_grids(grid_radius)
        return RangeQueries(
            self._enemies,
            [
                (grid.prepare_queries(len(query_radius)), rows, radius, float(max_radius + radius))
                for grid, rows, radius in self._grids
            ],
        )

    def prepare_nearest_queries(self) -> CoarseGrid:
        """Return a grid that gives the row of an enemy near each point, or -1."""
        return self._coarse_grid

    def prepare_neighbour_queries(self) -> NeighbourQueries:
        return NeighbourQueries(self._fine_grid, self._coarse_grid)

    @cached_property
    def _fine_grid(self) -> CoarseGrid:
        return CoarseGrid(self._enemies.x, self._enemies.y, HOMING_CELL_SIZE / 3)

    @cached_property
    def large_rows(self) -> Rows:
        return find_rows(self._enemies.radius > LARGE_RADIUS)

    @cached_property
    def _coarse_grid(self) -> CoarseGrid:
        return CoarseGrid(self._enemies.x, self._enemies.y, HOMING_CELL_SIZE)

    def _build_grids(self, query_radius: float) -> _Grids:
        enemies, grids = self._enemies, []
        has_mixed_sizes = 0 < len(self.large_rows) < len(enemies)
        for rows in (
            (find_rows(enemies.radius <= LARGE_RADIUS), self.large_rows) if has_mixed_sizes else (None,)
        ):
            x, y, radii = (
                column if rows is None else gather(column, rows)
                for column in (enemies.x, enemies.y, enemies.radius)
            )
            radius = radii.item(radii.argmax())
            grids.append((NeighbourQuery(x, y, radius + query_radius + 0.01), rows, radius))
        return grids

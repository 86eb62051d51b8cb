"""A flow field that steers any number of agents around a terrain's solid tiles."""

from typing import NamedTuple

import numpy as np

from game.core.arrays import F32, Array, Bools, Rows, find_rows, mark_run_starts
from game.core.terrain import TILE_SIZE, Terrain
from game.core.vectors import compute_length, compute_squared_length, normalize_vectors

NEIGHBOUR_OFFSETS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
DIRECTIONS_X, DIRECTIONS_Y = normalize_vectors(*NEIGHBOUR_OFFSETS.T.astype(np.float32))
STEP_COSTS = np.array([10] * 4 + [14] * 4)
BLOCKED_STEP_COST = 100_000
"""The cost of a step into a solid tile. It is finite, so that solid tiles also have a path out."""
UNREACHABLE_COST = BLOCKED_STEP_COST * BLOCKED_STEP_COST
ROUTE_CACHE_BYTES = 4_000_000
TILE_BOUNDING_RADIUS = 0.75 * TILE_SIZE
MAX_RAYCAST_DISTANCE = 800
"""Longer raycasts would cost a frame. A more distant tile is occluded if its path has a detour."""


class Route(NamedTuple):
    """The pathfinding result of every tile for one goal tile."""

    is_occluded: Bools
    """True where the straight line to the goal is blocked."""
    direction_index: Array
    """The first step of the shortest path, as an index into `NEIGHBOUR_OFFSETS`."""


class _Scan(NamedTuple):
    """All tiles, sorted into lines along one of `NEIGHBOUR_OFFSETS`. Each steps to its predecessor."""

    tiles: Rows
    cumulative_costs: Array
    """The step from the first tile of a line to the previous line costs `UNREACHABLE_COST`."""

    @staticmethod
    def from_offset(column: Array, row: Array, dx: int, dy: int, step_costs: Array) -> _Scan:
        line = row * dx - column * dy
        tiles = np.lexsort((-column * dx - row * dy, line))
        return _Scan(
            tiles, np.where(mark_run_starts(line[tiles]), UNREACHABLE_COST, step_costs[tiles]).cumsum()
        )


class FlowField:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        height, width = terrain.solid_mask.shape
        row, column = np.indices((height, width)).reshape(2, -1)
        self._x, self._y = ((np.array([column, row]) + 0.5) * TILE_SIZE).astype(np.float32)
        dx, dy = NEIGHBOUR_OFFSETS.T[:, :, None]
        solid_mask = np.pad(terrain.solid_mask, 1, constant_values=True)
        # A diagonal step may not cut a corner.
        is_blocked = solid_mask[row + 1 + dy, column + 1 + dx] | solid_mask[row + 1 + dy, column + 1] & (
            dy != 0
        )
        is_blocked |= solid_mask[row + 1, column + 1 + dx] & (dx != 0)
        self._neighbour_tiles = (row + dy).clip(0, height - 1) * width + (column + dx).clip(0, width - 1)
        self._step_costs = STEP_COSTS[:, None] + BLOCKED_STEP_COST * is_blocked
        self._scans = [
            _Scan.from_offset(column, row, dx, dy, step_costs)
            for (dx, dy), step_costs in zip(NEIGHBOUR_OFFSETS.tolist(), self._step_costs, strict=True)
        ]
        self._open_tiles = find_rows(~terrain.solid_mask.ravel())
        self._routes: dict[int, Route] = {}
        self._max_route_count = ROUTE_CACHE_BYTES // (len(Route._fields) * len(row))
        self._nearest_open_tiles = np.full(len(row), -1)
        """Filled on demand. -1 marks a tile that has not been queried."""

    def get_route(self, goal_tile: int) -> Route:
        if goal_tile not in self._routes:
            if len(self._routes) == self._max_route_count:
                del self._routes[next(iter(self._routes))]
            self._routes[goal_tile] = self._compute_route(goal_tile)
        return self._routes[goal_tile]

    def find_nearest_open(self, tiles: Rows) -> tuple[F32, F32]:
        """Return the centre of the nearest open tile for each of `tiles`."""
        for tile in set(tiles[self._nearest_open_tiles[tiles] < 0].tolist()):
            squared_distance = compute_squared_length(self._x - self._x[tile], self._y - self._y[tile])
            self._nearest_open_tiles[tile] = self._open_tiles[squared_distance[self._open_tiles].argmin()]
        nearest_tiles = self._nearest_open_tiles[tiles]
        return self._x[nearest_tiles], self._y[nearest_tiles]

    def _compute_route(self, goal_tile: int) -> Route:
        path_costs = np.full(len(self._x), UNREACHABLE_COST)
        path_costs[goal_tile] = 0
        # A scan relaxes straight paths of any length, so the iteration count depends only on their turns.
        while True:
            for tiles, cumulative_costs in self._scans:
                path_costs[tiles] = (
                    np.minimum.accumulate(path_costs[tiles] - cumulative_costs) + cumulative_costs
                )
            costs_by_direction = path_costs.take(self._neighbour_tiles) + self._step_costs
            if (costs_by_direction >= path_costs).all():
                direction_index = costs_by_direction.argmin(axis=0).astype(np.int8)
                return Route(self._compute_occlusion_mask(goal_tile, path_costs), direction_index)

    def _compute_occlusion_mask(self, goal_tile: int, path_costs: Array) -> Bools:
        dx, dy = self._x[goal_tile] - self._x, self._y[goal_tile] - self._y
        column_distance, row_distance = abs(dx) / TILE_SIZE, abs(dy) / TILE_SIZE
        straight_costs = STEP_COSTS[0] * abs(column_distance - row_distance)
        is_occluded: Bools = path_costs > straight_costs + STEP_COSTS[-1] * np.minimum(
            column_distance, row_distance
        )
        distance = compute_length(dx, dy)
        tiles = find_rows(distance < MAX_RAYCAST_DISTANCE)
        is_occluded[tiles] = False
        # Cast only the rays that pass through the bounding circle of a solid tile.
        solid_tiles = find_rows(
            self._terrain.solid_mask.ravel() & (distance < MAX_RAYCAST_DISTANCE + TILE_BOUNDING_RADIUS)
        )[:, None]
        ray_x, ray_y, solid_x, solid_y = dx[tiles], dy[tiles], dx[solid_tiles], dy[solid_tiles]
        fraction = ((solid_x * ray_x + solid_y * ray_y) / np.square(distance[tiles])).clip(0, 1)
        miss_distance = compute_length(solid_x - fraction * ray_x, solid_y - fraction * ray_y)
        tiles = tiles[(miss_distance < TILE_BOUNDING_RADIUS).any(axis=0)]
        hit_indices, _ = self._terrain.cast_rays(self._x[tiles], self._y[tiles], dx[tiles], dy[tiles])
        is_occluded[tiles[hit_indices]] = True
        return is_occluded

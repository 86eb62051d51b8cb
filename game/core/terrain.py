"""A signed distance field of the solid tiles, which gives any point's clearance in one lookup."""

import numpy as np

from game.core.arrays import (
    F32,
    ONE,
    ZERO,
    Array,
    Bools,
    Rows,
    create_constant,
    expand_ranges,
    find_rows,
    gather,
    has_nonzero,
    mark_run_starts,
)
from game.core.vectors import compute_length, normalize_vectors

TILE_SIZE = 64
CELL_SIZE = 8
CELLS_PER_TILE = TILE_SIZE // CELL_SIZE
PILLAR_RADIUS = 26
MAX_FIELD_DISTANCE = TILE_SIZE
"""Distances in the field are clamped to this value."""
RAYCAST_STEP = 12
_CELL_SIZE, _HALF_CELL_SIZE = create_constant(CELL_SIZE), create_constant(CELL_SIZE / 2)
_ONE_INDEX = create_constant(1, np.intp)


class _Grid:
    """Maps points to the row-major indices of square cells. Points outside the grid are clamped to it."""

    def __init__(self, shape: tuple[int, ...], cell_size: int) -> None:
        row_count, column_count = shape
        self._row_offsets, self._column_offsets = np.arange(row_count) * column_count, np.arange(column_count)
        self._inverse_cell_size = create_constant(1 / cell_size)
        """Exact in float32, since `cell_size` is a power of two."""

    def get_index(self, x: Array, y: Array) -> Rows:
        # On short arrays, a `take` that clamps is several times faster than `clip`.
        index = self._row_offsets.take((y * self._inverse_cell_size).astype(np.intp), None, None, "clip")
        index += self._column_offsets.take((x * self._inverse_cell_size).astype(np.intp), None, None, "clip")
        return index


class Terrain:
    """Walls fill their tiles, and pillars are circles. Distances are negative inside both."""

    def __init__(self, wall_mask: Bools, pillar_mask: Bools) -> None:
        self.solid_mask: Bools = wall_mask | pillar_mask
        outside_distance = np.minimum(
            _build_distance_field(wall_mask, _SQUARE_KERNEL),
            _build_distance_field(pillar_mask, _CIRCLE_KERNEL),
        )
        clearance = outside_distance - _build_distance_field(~wall_mask, _SQUARE_KERNEL)
        self._clearance = clearance.ravel()
        gradient_y, gradient_x = np.gradient(clearance)
        # The small offset gives a non-zero normal at the centre of a wall, where the gradient is zero.
        self._normal_x, self._normal_y = normalize_vectors(
            gradient_x.ravel() + np.float32(0.01), gradient_y.ravel()
        )
        self._last_row, self._last_column = (side - 1 for side in clearance.shape)
        self._cell_grid = _Grid(clearance.shape, CELL_SIZE)
        self._tile_grid = _Grid(wall_mask.shape, TILE_SIZE)

    def get_tile_index(self, x: Array, y: Array) -> Rows:
        """Return the row-major tile index of each point."""
        return self._tile_grid.get_index(x, y)

    def get_clearance(self, x: Array, y: Array) -> F32:
        """Return the distance from each point to the nearest obstacle, accurate to one cell."""
        return gather(self._clearance, self._cell_grid.get_index(x, y))

    def sample_point(self, x: float, y: float) -> tuple[int, float]:
        """Return the tile index and clearance of one point, much faster than the array methods."""
        row, column = int(y / CELL_SIZE), int(x / CELL_SIZE)
        if not (0 <= row <= self._last_row and 0 <= column <= self._last_column):
            row, column = min(max(row, 0), self._last_row), min(max(column, 0), self._last_column)
        width = self._last_column + 1
        tile = row // CELLS_PER_TILE * (width // CELLS_PER_TILE) + column // CELLS_PER_TILE
        return tile, self._clearance.item(row * width + column)

    def has_obstacle_near(self, x: float, y: float, distance: float) -> bool:
        """Return whether a solid tile is within `distance` of (`x`, `y`) on both axes."""
        rows, columns = (
            slice(max(int((centre - distance) / TILE_SIZE), 0), int((centre + distance) / TILE_SIZE) + 1)
            for centre in (y, x)
        )
        return has_nonzero(self.solid_mask[rows, columns])

    def get_normals(self, x: Array, y: Array) -> tuple[F32, F32]:
        """Return the unit vectors that point away from the nearest obstacle."""
        cell = self._cell_grid.get_index(x, y)
        return self._normal_x[cell], self._normal_y[cell]

    def resolve_collisions(self, x: Array, y: Array, radius: Array) -> None:
        """Move the circles out of obstacles, in place. A radius of `-MAX_FIELD_DISTANCE` never collides."""
        cell = self._cell_grid.get_index(x, y)
        clearance = gather(self._clearance, cell)
        if not len(rows := find_rows(clearance < radius + _CELL_SIZE)):
            return
        cell, near_x, near_y = cell[rows], x[rows], y[rows]
        dx, dy = self._normal_x[cell], self._normal_y[cell]
        # Extrapolating from the cell centre makes sliding along a wall smooth.
        clearance = (
            clearance[rows]
            + dx * (near_x % _CELL_SIZE - _HALF_CELL_SIZE)
            + dy * (near_y % _CELL_SIZE - _HALF_CELL_SIZE)
        )
        penetration_depth = np.maximum(radius[rows] - clearance, ZERO)
        x[rows], y[rows] = near_x + dx * penetration_depth, near_y + dy * penetration_depth

    def cast_rays(self, x: Array, y: Array, dx: Array, dy: Array) -> tuple[Rows, F32]:
        """Return the indices of the rays that hit an obstacle, and the unobstructed fraction of each.

        A ray may start inside an obstacle and leave it without a hit.
        """
        step_counts = (compute_length(dx, dy) * (1 / RAYCAST_STEP)).astype(np.intp) + _ONE_INDEX
        ray_index, step_index = expand_ranges(np.zeros(len(x), np.intp), step_counts + _ONE_INDEX)
        fraction = step_index.astype(np.float32) / step_counts.astype(np.float32)[ray_index]
        is_solid = (
            self.get_clearance(
                x[ray_index] + dx[ray_index] * fraction, y[ray_index] + dy[ray_index] * fraction
            )
            < ZERO
        )
        last_clear_samples = find_rows(is_solid[1:] > is_solid[:-1])
        if len(last_clear_samples):
            # A ray's last sample precedes the first sample of the next ray.
            last_clear_samples = last_clear_samples[fraction[last_clear_samples] < ONE]
        if len(last_clear_samples) > 1:
            last_clear_samples = last_clear_samples[mark_run_starts(ray_index[last_clear_samples])]
        return ray_index[last_clear_samples], fraction[last_clear_samples]


def _build_distance_field(tile_mask: Bools, kernel: F32) -> F32:
    """Return the minimum of `kernel` centred on each tile of `tile_mask`. `kernel` spans 3x3 tiles."""
    height, width = tile_mask.shape
    # Both arrays are indexed by tile row, tile column, and then the cell's row and column within the tile.
    field = np.full((height + 2, width + 2, CELLS_PER_TILE, CELLS_PER_TILE), MAX_FIELD_DISTANCE, np.float32)
    kernel_tiles = kernel.reshape(3, CELLS_PER_TILE, 3, CELLS_PER_TILE).swapaxes(1, 2)
    rows, columns = tile_mask.nonzero()
    for row_offset, column_offset in np.ndindex(3, 3):
        tiles = rows + row_offset, columns + column_offset
        field[tiles] = np.minimum(field[tiles], kernel_tiles[row_offset, column_offset])
    return field[1:-1, 1:-1].swapaxes(1, 2).reshape(height * CELLS_PER_TILE, -1)


_KERNEL_X, _KERNEL_Y = abs(
    (np.indices((3 * CELLS_PER_TILE,) * 2, np.float32) + 0.5) * CELL_SIZE - 1.5 * TILE_SIZE
)
_SQUARE_KERNEL = compute_length(
    np.maximum(_KERNEL_X - TILE_SIZE / 2, 0), np.maximum(_KERNEL_Y - TILE_SIZE / 2, 0)
)
_CIRCLE_KERNEL = compute_length(_KERNEL_X, _KERNEL_Y) - PILLAR_RADIUS

"""A uniform grid that finds all points within a radius of each query."""

from math import sqrt
from typing import NamedTuple, cast

import numpy as np

from game.core.arrays import (
    F32,
    I32,
    ONE_I32,
    Array,
    Rows,
    argsort_stable,
    expand_ranges,
    find_rows,
    gather,
    get_bounds,
)
from game.core.spatial.axis import GridAxis, get_cells
from game.core.vectors import compute_squared_length

ROUNDING_MARGIN = 0.25
"""The margin for float32 rounding at cell borders."""

BAND_BIT_COUNT = 3
BAND_COUNT = 1 << BAND_BIT_COUNT
BANDS_UP_TO = np.array([(2 << band) - 1 for band in range(BAND_COUNT)], np.uint8)
BANDS_FROM = np.array([256 - (1 << band) for band in range(BAND_COUNT)], np.uint8)
"""A point in a band is near the queries up to that band of its row, and from that band of the row before."""


class NeighbourPairs(NamedTuple):
    """Pairs of a query and a nearby point. (dx, dy) is the vector from the query to the point."""

    query_index: Rows
    point_index: Rows
    dx: F32
    dy: F32

    @staticmethod
    def concatenate_parts(parts: list[NeighbourPairs]) -> NeighbourPairs:
        return parts[0] if len(parts) == 1 else NeighbourPairs(*map(np.concatenate, zip(*parts, strict=True)))

    def select_rows(self, rows: Rows) -> NeighbourPairs:
        return NeighbourPairs._make([gather(column, rows) for column in cast(tuple[Array, ...], self)])


class Segments(NamedTuple):
    """Narrows each circular query to a line segment that is centred on it."""

    step_x: F32
    """The vector from the start of the segment to its end."""
    step_y: F32
    half_width: F32


class SpatialGrid:
    """Finds the points within a radius of each query.

    Cells are `query_radius` wide, and their rows overlap: a row starts every 2 * query_radius and is twice
    that tall, so each point is stored in two rows. Points are sorted by row and then column. The result of a
    query no wider than `query_radius` therefore lies in one slice, three cells long. A wider query reads a
    longer slice of every second row, and never visits a point twice.
    """

    CELLS_PER_POINT = 40
    MIN_SEGMENT_CELLS = 4
    """Narrowing queries to segments saves time from this radius, in cells."""

    def __init__(self, x: F32, y: F32, query_radius: float) -> None:
        (left, right), (top, bottom) = get_bounds(x), get_bounds(y)
        # Sparse points get larger cells, which bounds the size of the cell table.
        min_cell_size = sqrt((right - left) * (bottom - top) / (2 * self.CELLS_PER_POINT * len(x) + 4096))
        self._cell_size = max(query_radius + ROUNDING_MARGIN, min_cell_size)
        self._x_axis = GridAxis(left, right, self._cell_size, padding=3)
        self._y_axis = GridAxis(top, bottom, 2 * self._cell_size, padding=2)

        cell = get_cells(self._x_axis, self._y_axis, x, y)
        entry_cells, point_indices = np.concatenate((cell, cell - self._x_axis.cell_count)), np.arange(len(x))
        self._point_indices = gather(
            np.concatenate((point_indices, point_indices)), argsort_stable(entry_cells)
        )
        self._x, self._y = gather(x, self._point_indices), gather(y, self._point_indices)
        self._cell_offsets = np.zeros(self._x_axis.cell_count * self._y_axis.cell_count + 1, np.int32)
        np.add.at(self._cell_offsets[1:], entry_cells, ONE_I32)
        np.add.accumulate(self._cell_offsets, 0, np.int32, out=self._cell_offsets)
        self._point_cells, self._point_y = cell, y
        self._band_masks: Array | None = None

    def build_band_masks(self) -> None:
        """Let `find_pairs` discard most queries that have no point nearby, with one lookup.

        Each slice gets a byte, with one bit per horizontal band of the queries that read the slice.
        """
        if self._band_masks is not None:
            return
        bands = self._y_axis.get_coordinates(self._point_y, 0, BAND_COUNT).astype(np.intp) & BAND_COUNT - 1
        masks, previous_cells = (
            np.zeros(len(self._cell_offsets), np.uint8),
            self._point_cells - self._x_axis.cell_count,
        )
        # The masks of either table are nested, so their maximum is their union.
        np.maximum.at(masks, self._point_cells, gather(BANDS_UP_TO, bands))
        np.maximum.at(masks, previous_cells, gather(masks, previous_cells) | gather(BANDS_FROM, bands))
        self._band_masks = masks[:-2] | masks[1:-1] | masks[2:]

    def find_pairs(
        self, x: Array, y: Array, radius: Array, max_radius: float, segments: Segments | None = None
    ) -> NeighbourPairs:
        """Return all pairs within `radius`, in query order. More distant pairs may be included.

        `max_radius` is an upper bound of `radius`. It affects the order of a query's points, so the blocks of
        one batch must share it. With `segments`, points that are not along them may be omitted.
        """
        limit: Array | float
        if max_radius + ROUNDING_MARGIN <= self._cell_size:
            query_index, entry_index = self._get_single_slice_entries(x, y)
            limit = max_radius + ROUNDING_MARGIN
        else:
            radius = radius + ROUNDING_MARGIN
            is_long = max_radius > self.MIN_SEGMENT_CELLS * self._cell_size
            query_index, start, end = self._get_multi_row_slices(x, y, radius, segments if is_long else None)
            slice_index, entry_index = expand_ranges(start, end - start)
            query_index = gather(query_index, slice_index)
            limit = gather(radius, query_index)
        dx = gather(self._x, entry_index)
        dx -= gather(x, query_index)
        dy = gather(self._y, entry_index)
        dy -= gather(y, query_index)
        close_rows = find_rows(compute_squared_length(dx, dy) < limit * limit)
        return NeighbourPairs(
            gather(query_index, close_rows),
            gather(self._point_indices, gather(entry_index, close_rows)),
            gather(dx, close_rows),
            gather(dy, close_rows),
        )

    def _get_single_slice_entries(self, x: F32, y: F32) -> tuple[Rows, Rows]:
        """Return the query and the entry of each candidate pair, for radii up to the cell size."""
        # A query outside the grid reads an arbitrary slice, whose points then fail the distance test.
        query_index, cell = (
            (None, get_cells(self._x_axis, self._y_axis, x, y, -self._cell_size))
            if self._band_masks is None
            else self._apply_band_masks(self._band_masks, x, y)
        )
        start = self._cell_offsets[:-3].take(cell, None, None, "clip")
        slice_index, entry_index = expand_ranges(
            start, self._cell_offsets[3:].take(cell, None, None, "clip") - start
        )
        return slice_index if query_index is None else gather(query_index, slice_index), entry_index

    def _apply_band_masks(self, masks: Array, x: F32, y: F32) -> tuple[Rows, Rows]:
        """Return the queries that may have a point nearby, and the first cells of their slices."""
        cell = self._y_axis.get_coordinates(y, -self._cell_size, BAND_COUNT).astype(np.int32)
        band = cell.astype(np.uint8)
        band &= BAND_COUNT - 1
        cell >>= BAND_BIT_COUNT
        cell *= self._x_axis.cell_count
        cell += self._x_axis.get_coordinates(x, -self._cell_size).astype(np.int32)
        bits = masks.take(cell, None, None, "clip")
        bits >>= band
        bits &= 1
        indices = find_rows(bits.view(np.bool_))
        return indices, gather(cell, indices).astype(np.intp)

    def _get_multi_row_slices(
        self, x: F32, y: F32, radius: Array, segments: Segments | None
    ) -> tuple[Rows, I32, I32]:
        top, bottom = self._y_axis.get_cell_index(y - radius), self._y_axis.get_cell_index(y + radius)
        if segments:
            half_height = abs(segments.step_y) / 2 + segments.half_width + ROUNDING_MARGIN
            # Skip whole pairs of rows, so that the order of the remaining points is unchanged.
            top += np.maximum(self._y_axis.get_cell_index(y - half_height) - top, 0) & ~1
            bottom = np.minimum(bottom, self._y_axis.get_cell_index(y + half_height))
        query_index, pair_index = expand_ranges(np.zeros_like(top), ((bottom - top) >> 1) + 1)
        row = gather(top, query_index) + 2 * pair_index
        if segments:
            left, right = map(
                self._x_axis.get_cell_index, self._clip_segments(x, y, segments, query_index, row)
            )
        else:
            left = gather(self._x_axis.get_cell_index(x - radius), query_index)
            right = gather(self._x_axis.get_cell_index(x + radius), query_index)
        row *= self._x_axis.cell_count
        return (
            query_index,
            gather(self._cell_offsets, row + left),
            gather(self._cell_offsets[1:], row + right),
        )

    def _clip_segments(
        self, x: F32, y: F32, segments: Segments, query_index: Rows, row: Rows
    ) -> tuple[Array, Array]:
        """Return the range of x in which the segments at `query_index` can reach a point of each `row`."""
        step_x, step_y, half_width = (gather(column, query_index) for column in segments)
        half_width += ROUNDING_MARGIN
        step_y[abs(step_y) < 1e-3] = 1e-3
        row_centre = (row + 1) * (2 * self._cell_size) + self._y_axis.origin - gather(y, query_index)
        half_height = 2 * self._cell_size + half_width
        first_x, last_x = (
            (edge / step_y).clip(-0.5, 0.5) * step_x
            for edge in (row_centre - half_height, row_centre + half_height)
        )
        x = gather(x, query_index)
        return x + np.minimum(first_x, last_x) - half_width, x + np.maximum(first_x, last_x) + half_width

"""Batches rounded boxes, sprites and text into a few draw calls, in submission order."""

from array import array
from collections.abc import Hashable
from itertools import pairwise
from math import atan2, hypot

import numpy as np

from game.core.arrays import Array, find_rows, mark_run_starts
from game.gfx.camera import Box
from game.gfx.colour import TRANSPARENT, WHITE, Colour
from game.gfx.device import Device, InstancedQuads
from game.gfx.fonts.text import Font

QUAD_BOX, QUAD_SPRITE, QUAD_TEXT = 0, 1, 2
FLOATS_PER_QUAD = 20
MIN_HOLLOW_SIZE_RATIO = 4
MIN_SEPARATE_DRAW_AREA = 4000
"""The pixel area above which a run of boxes gets its own draw call."""
RING_SEGMENT_COUNT, MIN_SEGMENTED_RADIUS = 32, 70
_ANGLES = np.linspace(0, 2 * np.pi, RING_SEGMENT_COUNT + 1)
ARC_ENDPOINTS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


class Canvas:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._quad_data = array("f")
        self._buffer = device.context.buffer(reserve=4 * FLOATS_PER_QUAD, dynamic=True)
        attributes = "in_place", "in_shape", "in_frame", "in_fill", "in_line"
        layout = self._buffer, "4f 4f 4f 4f 4f/i", *attributes
        self._general_quads, self._box_quads = (
            InstancedQuads(device, "canvas.vert", name, layout) for name in ("canvas.frag", "box.frag")
        )
        self._is_software = device.is_software
        self.scale = 1.0
        """Screen pixels per unit."""

    def draw_box(
        self,
        box: Box,
        fill: Colour,
        radius: float = 0,
        line_colour: Colour = TRANSPARENT,
        line_width: float = 0,
        angle: float = 0,
    ) -> None:
        """Queue a rounded box. The outline is drawn inside `box`."""
        left, top, width, height = box
        half_width, half_height = width / 2, height / 2
        if width <= 0 or height <= 0:
            return
        placement = left + half_width, top + half_height, half_width, half_height
        shape = QUAD_BOX, angle, min(radius, half_width, half_height), line_width
        border_width = max(shape[2], line_width) + 2 / self.scale
        if fill.a or min(width, height) < MIN_HOLLOW_SIZE_RATIO * border_width:
            self._quad_data.fromlist([*placement, *shape, 0, 0, 1, 1, *fill, *line_colour])
            return
        # A software renderer's cost is per pixel, so skip the transparent interior.
        x, y = border_width / width, border_width / height
        for strip in ((0, 0, 1, y), (0, 1 - y, 1, 1), (0, y, x, 1 - y), (1 - x, y, 1, 1 - y)):
            self._quad_data.fromlist([*placement, *shape, *strip, *fill, *line_colour])

    def draw_boxes(
        self,
        centre: tuple[Array, Array],
        half_size: tuple[Array | float, Array | float],
        fill: Colour,
        radius: Array | float = 0,
        line_colour: Colour = TRANSPARENT,
        line_width: float = 0,
        angle: Array | float = 0,
        opacity: Array | float = 1,
    ) -> None:
        """Queue one box per element of `centre`, vectorised."""
        if not len(centre[0]):
            return
        shape = QUAD_BOX, angle, radius, line_width, 0, 0, 1, 1
        colours = *fill[:3], fill.a * opacity, *line_colour[:3], line_colour.a * opacity
        columns = *centre, *half_size, *shape, *colours
        arrays = {index: column for index, column in enumerate(columns) if isinstance(column, np.ndarray)}
        scalars = [0 if index in arrays else column for index, column in enumerate(columns)]
        quads = np.array([scalars], np.float32).repeat(len(centre[0]), axis=0)
        for index, column in arrays.items():
            quads[:, index] = column
        if not fill.a:
            quads = _segment_large_rings(quads)
        self._quad_data.frombytes(quads.tobytes())

    def draw_circle(
        self,
        x: float,
        y: float,
        radius: float,
        fill: Colour,
        line_colour: Colour = TRANSPARENT,
        line_width: float = 0,
    ) -> None:
        self.draw_box((x - radius, y - radius, 2 * radius, 2 * radius), fill, radius, line_colour, line_width)

    def draw_line(
        self, start: tuple[float, float], end: tuple[float, float], colour: Colour, width: float
    ) -> None:
        dx, dy = end[0] - start[0], end[1] - start[1]
        length = hypot(dx, dy) + width
        box = start[0] + (dx - length) / 2, start[1] + (dy - width) / 2, length, width
        self.draw_box(box, colour, width, angle=atan2(dy, dx))

    def draw_sprite(
        self,
        name: str,
        x: float,
        y: float,
        size: float,
        tint: Colour = WHITE,
        angle: float = 0,
        grey: float = 0,
    ) -> None:
        """Queue the sprite `name`, centred on (`x`, `y`) and `size` wide."""
        corners, (left, top, right, bottom) = self._device.atlas.frame_table[name]
        half_size = size / 2
        placement = (
            x + (left + right) * half_size,
            y + (top + bottom) * half_size,
            (right - left) * half_size,
            (bottom - top) * half_size,
        )
        self._quad_data.fromlist([*placement, QUAD_SPRITE, angle, grey, 0, *corners, *tint, *TRANSPARENT])

    def draw_text(
        self, text: str, x: float, y: float, font: Font, fill: Colour, outline: Colour = TRANSPARENT
    ) -> None:
        """Queue one line of text, with (`x`, `y`) at its left edge and vertical centre.

        The position is snapped to whole pixels to keep the text sharp.
        """
        scale = self.scale
        line = self._device.text_rasteriser.get_line(text, font, scale)
        half_width, half_height = line.width / 2, line.height / 2
        centre_x, centre_y = (
            round(x * scale) + line.left + half_width,
            round(y * scale) + line.top + half_height,
        )
        placement = centre_x / scale, centre_y / scale, half_width / scale, half_height / scale
        self._quad_data.fromlist([*placement, QUAD_TEXT, 0, 0, 0, *line.texture_coordinates, *fill, *outline])

    @property
    def cache_key(self) -> Hashable:
        """A key that changes whenever quads from `pop_quads_since` become invalid."""
        rasteriser = self._device.text_rasteriser
        return self.scale, self._device.atlas.frame_texture, rasteriser.version, rasteriser.language

    def get_offset(self) -> int:
        return len(self._quad_data)

    def pop_quads_since(self, offset: int) -> bytes:
        """Remove and return the quads queued since `offset`, for `append_quads`."""
        quads = self._quad_data[offset:].tobytes()
        del self._quad_data[offset:]
        return quads

    def append_quads(self, quads: bytes) -> None:
        self._quad_data.frombytes(quads)

    def flush(self, *, single_call: bool = False) -> None:
        if self._quad_data:
            self.draw(self.take_quads(), single_call=single_call)

    def take_quads(self) -> Array:
        """Remove and return all queued quads, one per row, for the caller to draw."""
        quads, self._quad_data = (
            np.frombuffer(self._quad_data, np.float32).reshape(-1, FLOATS_PER_QUAD),
            array("f"),
        )
        return quads

    def draw(self, quads: Array, *, single_call: bool = False) -> None:
        """Draw `quads` in one call on a GPU.

        A software renderer draws large runs of boxes with a cheaper shader, unless `single_call` is set.
        """
        if not len(quads):
            return
        is_split = self._is_software and not single_call
        for run in self._split_box_runs(quads) if is_split else [quads]:
            self._device.upload_buffer(self._buffer, run)
            has_only_boxes = self._is_software and not np.count_nonzero(run[:, 4])
            shader = self._box_quads if has_only_boxes else self._general_quads
            self._device.draw(shader, len(run), u_pixel=1 / self.scale)

    def _split_box_runs(self, quads: Array) -> list[Array]:
        """Split `quads` before and after each run of boxes that covers more than `MIN_SEPARATE_DRAW_AREA`."""
        is_box = quads[:, 4] == QUAD_BOX
        starts = find_rows(mark_run_starts(is_box))
        area = 4 * quads[:, 2] * quads[:, 3] * (quads[:, 10] - quads[:, 8]) * (quads[:, 11] - quads[:, 9])
        is_separate = is_box[starts] & (
            np.add.reduceat(area, starts) * self.scale**2 > MIN_SEPARATE_DRAW_AREA
        )
        split_indices = starts[mark_run_starts(is_separate)].tolist()
        return [quads[start:end] for start, end in pairwise([*split_indices, len(quads)])]


def compute_quad_bounds(quads: Array) -> Array:
    """Return each quad's left, top, right and bottom.

    The bounds of a rotated quad cover every possible angle.
    """
    centre, half_size, is_rotated = quads[:, 0:2], abs(quads[:, 2:4]), quads[:, 5:6] != 0
    half_size = np.where(is_rotated, half_size.sum(axis=1, keepdims=True), half_size)
    sub_rect = np.where((quads[:, 4:5] == QUAD_BOX) & ~is_rotated, quads[:, 8:12], (0, 0, 1, 1))
    return np.tile(centre, 2) + np.tile(half_size, 2) * (2 * sub_rect - 1)


def _segment_large_rings(quads: Array) -> Array:
    """Replace each large unfilled circle with axis-aligned boxes that cover its outline.

    The boxes overlap slightly.
    """
    radius, width = quads[:, 6], quads[:, 7]
    is_large_ring = (radius > MIN_SEGMENTED_RADIUS) & (radius == quads[:, 2]) & (radius == quads[:, 3])
    if not is_large_ring.any():
        return quads
    rings = (
        quads[is_large_ring]
        .repeat(RING_SEGMENT_COUNT, axis=0)
        .reshape(-1, RING_SEGMENT_COUNT, FLOATS_PER_QUAD)
    )
    inner_ratio = (1 - (width[is_large_ring] + 6) / radius[is_large_ring])[:, None, None]
    endpoints = np.stack(
        np.broadcast_arrays(
            ARC_ENDPOINTS[:-1],
            ARC_ENDPOINTS[1:],
            ARC_ENDPOINTS[:-1] * inner_ratio,
            ARC_ENDPOINTS[1:] * inner_ratio,
        )
    )
    rings[..., 8:10], rings[..., 10:12] = (endpoints.min(axis=0) + 1) / 2, (endpoints.max(axis=0) + 1) / 2
    return np.concatenate((quads[~is_large_ring], rings.reshape(-1, FLOATS_PER_QUAD)))

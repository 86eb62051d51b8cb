"""Caches a canvas in a framebuffer and redraws only the dirty rectangles.

A software renderer spends half a frame on a full screen of panels, although most are static.
"""

from collections.abc import Hashable, Iterator

import numpy as np

from game.core.arrays import Array, find_rows, is_in_sorted
from game.gfx.camera import Camera
from game.gfx.canvas import FLOATS_PER_QUAD, Canvas, compute_quad_bounds
from game.gfx.colour import Colour
from game.gfx.device import Device

TILE_GRID_SIZE = 3, 3
"""Columns and rows. Each tile redraws the bounding box of its changes."""
ANTIALIAS_MARGIN_PX = 2
_HASH_MULTIPLIERS = np.random.default_rng(0).integers(0, 2**64, FLOATS_PER_QUAD, np.uint64) | np.uint64(1)


class CanvasCache:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._framebuffer = device.create_framebuffer(device.size)
        self._render_state: Hashable = None
        self._hashes, self._bounds = np.zeros(0, np.uint64), np.zeros((0, 4))

    def flush(self, canvas: Canvas, camera: Camera, background: Colour) -> None:
        """Draw `canvas` over `background`, replacing a screen clear and a canvas flush.

        The viewport of `camera` must be the whole screen.
        """
        device, quads = self._device, canvas.take_quads()
        if device.is_discarding:
            return
        self._framebuffer = device.resize_framebuffer(self._framebuffer, device.size)
        bounds = (compute_quad_bounds(quads) - np.tile(camera.visible_bounds[:2], 2)) * camera.scale
        bounds += np.repeat((-ANTIALIAS_MARGIN_PX, ANTIALIAS_MARGIN_PX), 2)
        dirty_bounds = self._find_dirty_bounds(_hash_quads(quads), bounds)
        if (
            render_state := (camera, background, canvas.cache_key, device.shaders.version)
        ) != self._render_state:
            self._render_state, dirty_bounds = render_state, np.array([(0, 0, *device.size)])

        device.set_render_target(self._framebuffer)
        device.set_camera(camera)
        for left, top, right, bottom in _merge_dirty_rects(dirty_bounds, device.size):
            device.scissor_and_clear(background, (left, top, right - left, bottom - top))
            overlap_mask = (bounds[:, 2:] > (left, top)) & (bounds[:, :2] < (right, bottom))
            canvas.draw(quads[overlap_mask.all(axis=1)])
        device.set_render_target(None)
        device.set_camera(camera)
        device.copy_framebuffer(self._framebuffer)

    def _find_dirty_bounds(self, hashes: Array, bounds: Array) -> Array:
        """Return the bounds of the quads added or removed since the last frame."""
        is_added, is_removed = (
            ~is_in_sorted(np.sort(self._hashes), hashes),
            ~is_in_sorted(np.sort(hashes), self._hashes),
        )
        new_common_rows, old_common_rows = find_rows(~is_added), find_rows(~is_removed)
        prefix_length = _count_common_prefix(hashes[new_common_rows], self._hashes[old_common_rows])
        suffix_length = _count_common_prefix(
            hashes[new_common_rows[prefix_length:]][::-1], self._hashes[old_common_rows[prefix_length:]][::-1]
        )
        # Quads between the common prefix and suffix changed in order or count.
        is_added[new_common_rows[prefix_length : len(new_common_rows) - suffix_length]] = is_removed[
            old_common_rows[prefix_length : len(old_common_rows) - suffix_length]
        ] = True
        dirty_bounds = np.concatenate((bounds[is_added], self._bounds[is_removed]))
        self._hashes, self._bounds = hashes, bounds
        return dirty_bounds


def _count_common_prefix(hashes: Array, other_hashes: Array) -> int:
    """Return the length of the common prefix of `hashes` and `other_hashes`."""
    count = min(len(hashes), len(other_hashes))
    return int(np.append(hashes[:count] != other_hashes[:count], True).argmax())


def _hash_quads(quads: Array) -> Array:
    """Return a 64-bit hash of each quad."""
    hash_terms = quads.view(np.uint32) * _HASH_MULTIPLIERS
    return (hash_terms ^ hash_terms >> np.uint64(29)).sum(axis=1)


def _merge_dirty_rects(dirty_bounds: Array, size: tuple[int, int]) -> Iterator[tuple[int, ...]]:
    for column, row in np.ndindex(TILE_GRID_SIZE) if len(dirty_bounds) else ():
        tile_min, tile_max = (np.array((column + end, row + end)) * size // TILE_GRID_SIZE for end in (0, 1))
        overlapping = dirty_bounds[
            ((dirty_bounds[:, 2:] > tile_min) & (dirty_bounds[:, :2] < tile_max)).all(axis=1)
        ]
        if len(overlapping):
            corners = (
                np.maximum(overlapping[:, :2].min(axis=0), tile_min),
                np.minimum(overlapping[:, 2:].max(axis=0) + 1, tile_max),
            )
            yield tuple(np.concatenate(corners).astype(int).tolist())

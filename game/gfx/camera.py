"""A 2D camera that maps world coordinates (y down) to a viewport."""

from dataclasses import dataclass

import numpy as np
from pyglm import glm

from game.core.arrays import Array, Bools, Rows, find_rows

Box = tuple[float, float, float, float]
"""Left, top, width and height."""


@dataclass(frozen=True, slots=True)
class Camera:
    x: float
    y: float
    scale: float
    """Screen pixels per unit."""
    viewport: Box
    """The target rectangle, in screen pixels."""

    @property
    def half_size(self) -> tuple[float, float]:
        return self.viewport[2] / self.scale / 2, self.viewport[3] / self.scale / 2

    @property
    def visible_bounds(self) -> Box:
        half_width, half_height = self.half_size
        return self.x - half_width, self.y - half_height, 2 * half_width, 2 * half_height

    @property
    def visible_area(self) -> float:
        return self.visible_bounds[2] * self.visible_bounds[3]

    def compute_zoom(self, reference_area: float) -> float:
        """Return the zoom factor, which is 1 when `visible_area` equals `reference_area`."""
        return (reference_area / self.visible_area) ** 0.5

    @property
    def projection_matrix(self) -> bytes:
        half_width, half_height = self.half_size
        return glm.ortho(
            self.x - half_width, self.x + half_width, self.y + half_height, self.y - half_height, -1, 1
        ).to_bytes()

    def screen_to_world(self, x: float, y: float) -> tuple[float, float]:
        """Return the world position at the screen pixel (`x`, `y`)."""
        left, top, width, height = self.viewport
        return self.x + (x - left - width / 2) / self.scale, self.y + (y - top - height / 2) / self.scale

    def get_visible_mask(self, x: Array, y: Array | float, margin: Array | float) -> Bools:
        half_width, half_height = self.half_size
        return (abs(x - self.x) < half_width + margin) & (np.abs(y - self.y) < half_height + margin)

    def get_visible_rows(self, x: Array, y: Array, margin: Array | float) -> Rows:
        return find_rows(self.get_visible_mask(x, y, margin))

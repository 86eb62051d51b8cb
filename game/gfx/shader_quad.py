"""Large shader-drawn areas: a tiled floor, a backdrop, or tile patches such as water."""

from functools import cached_property
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from game.core.arrays import Array
from game.gfx.camera import Box
from game.gfx.device import Device, InstancedQuads
from game.gfx.shaders import PICTURE_UNIT


class TexturedQuad:
    def __init__(self, device: Device, name: str, shaders: tuple[str, str]) -> None:
        self._device, self._name = device, name
        self._quad = InstancedQuads(device, *shaders)

    def draw(
        self,
        box: Box,
        cells_per_side: int = 1,
        is_filtered: bool = True,
        use_half_size: bool = False,
        **uniforms: Any,
    ) -> None:
        """Draw an opaque grid of `cells_per_side` squared cells over `box`.

        When minified, `use_half_size` reduces aliasing and is faster.
        """
        texture = self._half_size_texture if use_half_size else self._texture
        texture.filter = (moderngl.LINEAR if is_filtered else moderngl.NEAREST,) * 2
        texture.use(PICTURE_UNIT)
        with self._device.disable_blending():
            self._device.draw(self._quad, cells_per_side**2, u_cells=cells_per_side, u_box=box, **uniforms)

    @cached_property
    def _texture(self) -> moderngl.Texture:
        """The texture, loaded by the first `draw` so that an unused picture is never uploaded."""
        return self._device.load_picture(self._name)

    @cached_property
    def _half_size_texture(self) -> moderngl.Texture:
        image = Image.frombytes("RGBa", self._texture.size, self._texture.read()).reduce(2)
        return self._device.context.texture(image.size, 4, image.tobytes())


class TilePatches:
    """Square tiles that a shader draws from one value per corner."""

    def __init__(self, device: Device, shader: str) -> None:
        self._device, self._count = device, 0
        self._buffer = device.context.buffer(reserve=4)
        self._quads = InstancedQuads(
            device, "patch.vert", shader, (self._buffer, "2f 4f/i", "in_place", "in_values")
        )

    def set_values(self, values: Array, tile_size: float) -> None:
        """Upload `values`, sampled at the centres of tiles `tile_size` wide.

        Squares whose four corner values are zero are not drawn.
        """
        padded_values = np.pad(values.astype(np.float32), 1, mode="edge")
        corners = np.stack(
            (padded_values[:-1, :-1], padded_values[:-1, 1:], padded_values[1:, :-1], padded_values[1:, 1:]),
            axis=2,
        )
        nonzero_mask = corners.any(axis=2)
        positions = (np.argwhere(nonzero_mask)[:, ::-1] - 0.5) * tile_size
        self._count, self._tile_size = len(positions), tile_size
        if self._count:
            instances = np.hstack((positions, corners[nonzero_mask])).astype(np.float32)
            self._buffer.orphan(instances.nbytes)
            self._buffer.write(instances)

    def draw(self, **uniforms: Any) -> None:
        if self._count:
            self._device.draw(self._quads, self._count, u_side=self._tile_size, **uniforms)

"""The texture that holds all sprites. Sprites can be added or replaced at run time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import moderngl
import numpy as np

from game.core.errors import UserError
from game.gfx.packing import AtlasLayout, AtlasPatch

MIPMAP_LEVELS = 3
GROWTH_STEP_PX = 512
LINEAR_FILTER = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
NEAREST_FILTER = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST


class Atlas:
    def __init__(self, context: moderngl.Context, texture: moderngl.Texture) -> None:
        self._context, self.texture = context, texture
        self.layout = AtlasLayout(texture.size)
        self.is_unfiltered = False
        self._placeholders: dict[str, str] = {}
        self._rebuild_lookup_tables()

    @property
    def index(self) -> dict[str, dict[str, list[float]]]:
        return self.layout.index

    def apply_patches(self, layout: AtlasLayout, patches: Sequence[AtlasPatch]) -> None:
        """Upload `patches` and adopt `layout`, the copy in which they were allocated.

        Sprite ids are stable.
        """
        if layout.height > self.texture.height:
            self._grow_texture(layout.height)
        for left, top, image in patches:
            self.texture.write(
                image.convert("RGBa").tobytes(), viewport=(left, top, image.width, image.height)
            )
        self.layout = layout
        self._rebuild_lookup_tables()

    def add_placeholders(self, names: Iterable[str], placeholder: str) -> None:
        """Use the sprite `placeholder` for each of `names` that is missing from the atlas."""
        self._placeholders |= {name: placeholder for name in names if name not in self.index}
        self._register_placeholders()

    @contextmanager
    def use_filtering(self, is_enabled: bool) -> Iterator[None]:
        """Enable or disable linear filtering for the duration of the block.

        Unfiltered sprites have aliased edges, but save a software renderer a sixth of its work.
        """
        if is_enabled:
            yield
            return
        self.texture.filter, self.is_unfiltered = NEAREST_FILTER, True
        try:
            yield
        finally:
            self.texture.filter, self.is_unfiltered = LINEAR_FILTER, False

    def _grow_texture(self, min_height: int) -> None:
        previous_texture, height = self.texture, min_height + -min_height % GROWTH_STEP_PX
        if height > (max_height := self._context.info["GL_MAX_TEXTURE_SIZE"]):
            raise UserError(
                f"the sprites need an atlas {height} pixels high, and the GPU allows {max_height}"
            )
        # A zeroed array occupies no physical memory until it is written to.
        zero_pixels = np.zeros((height, previous_texture.width, 4), np.uint8)
        self.texture = self._context.texture((previous_texture.width, height), 4, zero_pixels)
        del zero_pixels
        self.texture.write(
            previous_texture.read(), viewport=(0, 0, previous_texture.width, previous_texture.height)
        )

    def _rebuild_lookup_tables(self) -> None:
        texture = self.texture
        texture.build_mipmaps(max_level=MIPMAP_LEVELS)
        texture.filter = LINEAR_FILTER
        texture.repeat_x = texture.repeat_y = False
        self.sprite_ids: dict[str, int] = {name: sprite_id for sprite_id, name in enumerate(self.index)}
        table = np.array([[sprite["pixels"], sprite["quad"]] for sprite in self.index.values()], np.float32)
        table[:, 0] /= texture.size * 2
        self.frame_texture = self._context.texture((2, len(table)), 4, table, dtype="f4")
        """Shader lookup table with one row per sprite: its texture coordinates and its quad corners."""
        self.frame_texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.frame_table: dict[str, list[list[float]]] = dict(zip(self.index, table.tolist(), strict=True))
        self._register_placeholders()

    def _register_placeholders(self) -> None:
        for name, placeholder in self._placeholders.items():
            self.sprite_ids.setdefault(name, self.sprite_ids[placeholder])
            self.frame_table.setdefault(name, self.frame_table[placeholder])

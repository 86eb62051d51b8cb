"""Packs rectangles into a texture, row by row."""

import json
from typing import NamedTuple

from PIL import Image

from game.core.paths import BUILT_ASSET_DIRECTORY

MAX_BUILT_ATLAS_HEIGHT = 8192
MAX_MOD_ATLAS_HEIGHT = 6144
"""Pixel rows that mods may add below the built atlas, whatever its height."""
MAX_ATLAS_HEIGHT = MAX_BUILT_ATLAS_HEIGHT + MAX_MOD_ATLAS_HEIGHT
PADDING = 8
"""Prevents texture bleeding between adjacent sprites down to the third mipmap level."""
TRIM_MARGIN_PX = 2
"""Transparent margin around a trimmed sprite, so that its edge is filtered and not clipped."""


def trim_image(image: Image.Image) -> tuple[Image.Image, list[float]]:
    """Return `image` cropped to its content, and the covered quad in widths from its centre."""
    left, top, right, bottom = image.getbbox() or (0, 0, 1, 1)
    box = left - TRIM_MARGIN_PX, top - TRIM_MARGIN_PX, right + TRIM_MARGIN_PX, bottom + TRIM_MARGIN_PX
    edges_and_sizes = zip(box, image.size * 2, strict=True)
    return image.crop(box), [round((edge - side / 2) / image.width, 5) for edge, side in edges_and_sizes]


class ShelfPacker:
    def __init__(self, width: int, padding: int, top: int = 0) -> None:
        self.width = width
        self._padding = padding
        self._x, self._y = padding, top + padding
        self.height = self._y
        """The texture height in use, in pixels."""

    def allocate_rect(self, width: int, height: int) -> tuple[int, int]:
        if self._x + width + self._padding > self.width:
            self._x, self._y = self._padding, self.height
        position = self._x, self._y
        self._x += width + self._padding
        self.height = max(self.height, self._y + height + self._padding)
        return position


class AtlasPatch(NamedTuple):
    left: int
    top: int
    image: Image.Image


class AtlasLayout:
    """The position of each sprite in the built atlas and in the rows that mods add to it."""

    def __init__(self, built_size: tuple[int, int]) -> None:
        self.width, self._built_height = built_size
        self.index: dict[str, dict[str, list[float]]] = json.loads(
            (BUILT_ASSET_DIRECTORY / "atlas.json").read_bytes()
        )
        """Each sprite's `pixels` in the texture, and the `quad` that they cover."""
        self._packer = ShelfPacker(self.width, PADDING, top=self._built_height)
        self.height = self._built_height

    def allocate_sprite(self, name: str, image: Image.Image) -> AtlasPatch | None:
        """Allocate `image`, reusing the slot of `name` if it fits. Return None if the atlas is full."""
        trimmed_image, quad = trim_image(image)
        left, top, right, bottom = map(int, self.index.get(name, {"pixels": [0, 0, 0, 0]})["pixels"])
        if trimmed_image.width > right - left or trimmed_image.height > bottom - top:
            left, top = self._packer.allocate_rect(*trimmed_image.size)
            right, bottom, self.height = (
                left + trimmed_image.width,
                top + trimmed_image.height,
                self._packer.height,
            )
            if right + PADDING > self.width or self.height - self._built_height > MAX_MOD_ATLAS_HEIGHT:
                return None
        self.index[name] = {
            "pixels": [left, top, left + trimmed_image.width, top + trimmed_image.height],
            "quad": quad,
        }
        return AtlasPatch(left, top, trimmed_image.crop((0, 0, right - left, bottom - top)))


def load_built_layout() -> AtlasLayout:
    with Image.open(BUILT_ASSET_DIRECTORY / "atlas.png") as image:
        return AtlasLayout(image.size)


class BucketedShelfPacker:
    """Packs unsorted rectangles in rows by height, so that a tall one does not waste a shelf."""

    HEIGHT_STEP = 8

    def __init__(self, width: int) -> None:
        self.width, self.height = width, 0
        self._next_positions: dict[int, tuple[int, int]] = {}
        """The next free position in the open row of each height."""

    def allocate_rect(self, width: int, height: int) -> tuple[int, int]:
        row_height = height // self.HEIGHT_STEP * self.HEIGHT_STEP + self.HEIGHT_STEP
        x, y = self._next_positions.get(row_height, (self.width, 0))
        if x + width > self.width:
            x, y = 0, self.height
            self.height += row_height
        self._next_positions[row_height] = x + width + 1, y
        return x, y

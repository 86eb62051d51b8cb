"""Colours: red, green, blue and opacity from 0 to 1, not premultiplied."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.core.arrays import U32


class Colour(NamedTuple):
    r: float
    g: float
    b: float
    a: float = 1.0

    @staticmethod
    @lru_cache(maxsize=1024)
    def from_hex(hex_code: str) -> Colour:
        """Parse `hex_code` in the format `#RRGGBB`."""
        return Colour(*(channel / 255 for channel in bytes.fromhex(hex_code[1:])))

    def scale_alpha(self, opacity: float) -> Colour:
        return Colour(self.r, self.g, self.b, self.a * opacity)

    def blend_with(self, other: Colour, fraction: float) -> Colour:
        r, g, b, a = self
        return Colour(
            r + (other.r - r) * fraction,
            g + (other.g - g) * fraction,
            b + (other.b - b) * fraction,
            a + (other.a - a) * fraction,
        )


WHITE = Colour(1, 1, 1)
TRANSPARENT = Colour(0, 0, 0, 0)


@cache
def pack_hex_colour(hex_code: str) -> int:
    return int(pack_colours([Colour.from_hex(hex_code)])[0])


def pack_colours(colours: Iterable[Colour]) -> U32:
    """Pack each colour into four bytes, the format of instance buffers."""
    return np.rint(np.array(list(colours)) * 255).astype(np.uint8).reshape(-1).view(np.uint32)

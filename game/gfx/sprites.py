"""Instanced sprites. The vertex shader transforms and interpolates them."""

from dataclasses import dataclass
from operator import attrgetter
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from game.core.arrays import Array, Rows
from game.gfx.colour import WHITE, Colour
from game.gfx.device import Device, InstancedQuads
from game.gfx.sprite_linking import BATCH_SOURCE, SPRITE_INPUT_TYPES

FIELD_NAMES = tuple(name.removeprefix("in_") for name in SPRITE_INPUT_TYPES)
SPRITE_DTYPE = np.dtype([(name, np.uint32 if name == "tint" else np.float32) for name in FIELD_NAMES])
"""One packed sprite, as `set_sprite_inputs` of shaders/instance.glsl takes it."""
SPRITE_STRUCT = Struct("".join(SPRITE_DTYPE[name].char for name in FIELD_NAMES))
ATTRIBUTES = "in_batch_motion", "in_batch_shape", "in_batch_pose", "in_batch_shading", "in_batch_tint"
get_field_values = attrgetter(*FIELD_NAMES)

PAINT_PALETTE_SWAP, PAINT_DYE = 1, 2
"""Values of `paint`."""


@dataclass(slots=True, eq=False)
class SpriteBatch:
    """One field per instance attribute of shaders/sprite.vert, which documents them.

    Each field is an array with one value per sprite, or a scalar that applies to all sprites.
    The length of `x` is the sprite count; a scalar `x` means one sprite, all of whose fields are scalars.
    """

    x: Array | float
    y: Array | float
    step_x: Array | float = 0
    step_y: Array | float = 0
    sprite: Array | int = 0
    size: Array | float = 0
    lift: Array | float = 0
    angle: Array | float = 0
    flat: Array | float = 0
    fade: Array | float = 0
    gait: Array | float = 0
    phase: Array | float = 0
    flash: Array | float = 0
    paint: Array | int = 0
    tint: Array | int = 0

    def __len__(self) -> int:
        return len(self.x) if isinstance(self.x, np.ndarray) else 1

    def select_rows(self, rows: Rows) -> SpriteBatch:
        """Return a batch of the sprites at `rows`. Array fields are copied."""
        columns = get_field_values(self)
        return SpriteBatch(*(column[rows] if type(column) is np.ndarray else column for column in columns))


NO_SPRITES = SpriteBatch(x=np.zeros(0), y=np.zeros(0), size=np.zeros(0))


def pack_sprites(*batches: SpriteBatch | Array) -> Array:
    """Return all sprites as read-only records of `SPRITE_DTYPE`. An array in `batches` is already packed."""
    return np.frombuffer(b"".join(map(_pack_batch, batches)), SPRITE_DTYPE)


def _pack_batch(batch: SpriteBatch | Array) -> bytes:
    if isinstance(batch, np.ndarray):
        return batch.tobytes()
    if not isinstance(batch.x, np.ndarray):
        return SPRITE_STRUCT.pack(*get_field_values(batch))
    if not len(batch.x):
        return b""
    records = np.zeros(len(batch.x), SPRITE_DTYPE)
    for name, value in zip(FIELD_NAMES, get_field_values(batch), strict=True):
        if type(value) is np.ndarray or value:
            records[name] = value
    return records.tobytes()


class DrawStyle(NamedTuple):
    """Options that apply to all sprites of one draw call."""

    align_to_motion: bool = False
    """Rotate each sprite to the direction of its last step."""
    sprite_override: str | None = None
    """A white sprite to draw instead, in the tint colour, for a shadow or a glow."""
    stretch: tuple[float, float] = (1, 1)
    y_offset: float = 0
    """Downward offset, as a multiple of the sprite size."""
    colour: Colour = WHITE
    is_additive: bool = False


DEFAULT_STYLE = DrawStyle()


def draw_sprites(
    device: Device,
    quads: InstancedQuads,
    count: int,
    style: DrawStyle,
    time: float,
    interpolation_alpha: float,
    **uniforms: Any,
) -> None:
    """Draw `count` sprites at the fraction `interpolation_alpha` of their last step."""
    device.draw(
        quads,
        count,
        u_time=time,
        u_blend=interpolation_alpha,
        u_turn=style.align_to_motion,
        u_stand_in=device.atlas.sprite_ids[style.sprite_override] if style.sprite_override else -1,
        u_stretch=style.stretch,
        u_drop=style.y_offset,
        u_colour=style.colour,
        u_additive=style.is_additive,
        **uniforms,
    )


class SpriteLayer:
    """Sprites in one interleaved buffer, which persist until they are replaced."""

    def __init__(self, device: Device, shader: str = "sprite.frag") -> None:
        self._device, self._count = device, 0
        self._buffer = device.context.buffer(reserve=SPRITE_DTYPE.itemsize, dynamic=True)
        self._quads = InstancedQuads(
            device, BATCH_SOURCE, shader, (self._buffer, "4f 4f 4f 2f 4f1/i", *ATTRIBUTES)
        )

    def __len__(self) -> int:
        return self._count

    def set_sprites(self, *batches: SpriteBatch) -> None:
        """Replace the sprites. They are drawn in the given order."""
        records = pack_sprites(*batches)
        self._count = len(records)
        if self._count:
            self._device.upload_buffer(self._buffer, records)

    def draw(
        self, style: DrawStyle, time: float = 0, interpolation_alpha: float = 1, **uniforms: Any
    ) -> None:
        if self._count:
            draw_sprites(self._device, self._quads, self._count, style, time, interpolation_alpha, **uniforms)

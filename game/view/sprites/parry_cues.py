"""Parry indicators: no frame if any parry works, a gold diamond for perfect only, spikes for none."""

from game.content.records.attacks import ParryRule
from game.core.arrays import Array, find_rows
from game.gfx.colour import Colour
from game.gfx.sprites import SpriteBatch
from game.view.resources.sprite_tables import SpriteTables

OUTLINE_COLOURS: dict[ParryRule, Colour] = {
    "any": Colour.from_hex("#FF3B30"),
    "perfect": Colour.from_hex("#FFC83D"),
    "none": Colour.from_hex("#F2EEF7"),
}
"""Telegraph outline colours, which match the frame colours."""
FRAME_SCALE = 1.75
"""The frame size as a multiple of the framed sprite's size."""


def build_parry_badges(
    x: Array, y: Array, size: float, parry: Array, sprite_tables: SpriteTables
) -> tuple[SpriteBatch, SpriteBatch]:
    """Return a framed exclamation mark for each attack that a normal parry does not stop."""
    rows = find_rows(parry)
    x, y, frame_sprite = x.take(rows), y.take(rows), sprite_tables.parry_frame_sprite.take(parry.take(rows))
    return (
        SpriteBatch(x=x, y=y, sprite=frame_sprite, size=size * FRAME_SCALE),
        SpriteBatch(x=x, y=y, sprite=sprite_tables.sprite_ids["glyph_!"], size=size),
    )

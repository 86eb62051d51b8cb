"""Builds the rows of hearts that display the health of damaged props and minions."""

import numpy as np

from game.core.arrays import Array, find_rows
from game.gfx.sprites import NO_SPRITES, SpriteBatch
from game.sim.state.pools import Minions, Props

PIP_COUNT, PIP_SIZE, PIP_SPACING = 4, 15, 12
EMPTY_PIP_FADE = 0.75


def build_health_pips(
    pool: Props | Minions, health_by_kind: Array, sprite: int, height: float
) -> SpriteBatch:
    """Return `PIP_COUNT` copies of `sprite`, `height` pixels above each damaged row of `pool`."""
    if not pool or not len(rows := find_rows(pool.damage_taken > 0.0)):
        return NO_SPRITES
    pip_index, rows = np.tile(np.arange(PIP_COUNT), len(rows)), rows.repeat(PIP_COUNT)
    max_health = health_by_kind.take(pool.kind[rows])
    is_empty = pool.damage_taken[rows] * PIP_COUNT >= (PIP_COUNT - pip_index) * max_health
    return SpriteBatch(
        x=pool.x[rows] + (pip_index - (PIP_COUNT - 1) / 2) * PIP_SPACING,
        y=pool.y[rows] - height,
        sprite=sprite,
        size=PIP_SIZE,
        fade=EMPTY_PIP_FADE * is_empty,
    )

"""The part of the arena that the camera shows. The view draws it, and the lab counts the enemies in it.

The camera smooths the view of `sim/queries/view.py`, shifts towards a boss, and zooms in on death.
No rule reads it.
"""

from math import exp

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import find_rows
from game.sim.queries.view import MAX_BOSS_OFFSET_PX, VIEW_HEIGHT, VIEW_WIDTH, clamp_view_centre, compute_zoom
from game.sim.state.battle import Battle

VIEW_AREA = VIEW_WIDTH * VIEW_HEIGHT
"""The arena area, in square pixels, that a window of any aspect ratio shows at zoom 1."""

BOSS_OFFSET_FRACTION = 0.3
"""The camera shifts towards a boss by this fraction of its distance, up to `MAX_BOSS_OFFSET_PX`."""
FOLLOW_RATE, ZOOM_OUT_RATE, ZOOM_IN_RATE = 7, 1.6, 0.15
"""Exponential rates, per second."""

DEATH_ZOOM, DEATH_ZOOM_RATE = 1.7, 1.5


class CameraFraming:
    def __init__(self, battle: Battle, catalog: Catalog) -> None:
        self._is_boss = catalog.enemy_columns.is_boss
        self.x, self.y = battle.player.hero.x, battle.player.hero.y
        self.zoom = compute_zoom(battle)

    def follow_position(self, battle: Battle, x: float, y: float, seconds: float) -> None:
        """Advance the camera by `seconds`, towards the hero at (`x`, `y`)."""
        enemies, is_dead = battle.enemies, battle.player.hero.health <= 0
        for row in (
            find_rows(self._is_boss.take(enemies.kind))[:1].tolist() if battle.ring and not is_dead else ()
        ):
            boss_offset = complex(enemies.x[row] - x, enemies.y[row] - y) * BOSS_OFFSET_FRACTION
            boss_offset *= min(MAX_BOSS_OFFSET_PX / (abs(boss_offset) + 1), 1)
            x, y = x + boss_offset.real, y + boss_offset.imag
        self.x = approach_target(self.x, x, FOLLOW_RATE * seconds)
        self.y = approach_target(self.y, y, FOLLOW_RATE * seconds)
        zoom, zoom_in_rate = (
            (DEATH_ZOOM, DEATH_ZOOM_RATE) if is_dead else (compute_zoom(battle), ZOOM_IN_RATE)
        )
        self.zoom = approach_target(
            self.zoom, zoom, (ZOOM_OUT_RATE if zoom < self.zoom else zoom_in_rate) * seconds
        )

    def compute_centre(self, battle: Battle, half_width: float, half_height: float) -> tuple[float, float]:
        """Return the centre of a view with these half extents in arena pixels, clamped to the arena."""
        return (
            clamp_view_centre(self.x, half_width, battle.width),
            clamp_view_centre(self.y, half_height, battle.height),
        )

    def count_visible_enemies(self, battle: Battle) -> int:
        """Return the number of enemies whose centre is inside a 16:9 view."""
        half_width, half_height = VIEW_WIDTH / self.zoom / 2, VIEW_HEIGHT / self.zoom / 2
        (x, y), enemies = self.compute_centre(battle, half_width, half_height), battle.enemies
        return int(np.count_nonzero((abs(enemies.x - x) < half_width) & (abs(enemies.y - y) < half_height)))


def approach_target(value: float, target: float, decay_exponent: float) -> float:
    return target + (value - target) * exp(-decay_exponent)

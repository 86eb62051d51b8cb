"""The part of the arena that a 16:9 window shows. It is a rule, so no window size affects a battle."""

from typing import NamedTuple

from game.content.records.hordes import interpolate_points
from game.sim.state.battle import Battle

VIEW_WIDTH, VIEW_HEIGHT = 1280, 720
"""The size of the view at zoom 1, in pixels."""
ZOOM_BY_ENEMY_COUNT = (80, 1), (1200, 0.6), (3000, 0.6), (9000, 0.42)
"""The campaign's enemy limit is below the last segment."""
BOSS_ZOOM = 0.8
MAX_BOSS_OFFSET_PX = 170
"""The maximum shift of the camera towards a boss."""
WALL_MARGIN_PX = 110
"""The distance that the view extends beyond the arena's edge."""


class View(NamedTuple):
    x: float
    y: float
    half_width: float
    half_height: float


def compute_zoom(battle: Battle) -> float:
    """Return the zoom for the enemy count. A horde counts as its peak, so surges do not change the zoom."""
    enemy_count = len(battle.enemies) + len(battle.spawn_warnings)
    if battle.horde:
        enemy_count = max(enemy_count, battle.horde.peak_count)
    return min(interpolate_points(ZOOM_BY_ENEMY_COUNT, enemy_count), BOSS_ZOOM if battle.ring else 1)


def compute_view(battle: Battle) -> View:
    """Return the view around the hero. With a boss, it includes every shift of the camera."""
    padding = MAX_BOSS_OFFSET_PX if battle.ring else 0
    hero, zoom = battle.player.hero, compute_zoom(battle)
    half_width, half_height = VIEW_WIDTH / 2 / zoom, VIEW_HEIGHT / 2 / zoom
    return View(
        clamp_view_centre(hero.x, half_width, battle.width),
        clamp_view_centre(hero.y, half_height, battle.height),
        half_width + padding,
        half_height + padding,
    )


def clamp_view_centre(centre: float, half_view: float, arena_size: float) -> float:
    min_centre = min(half_view - WALL_MARGIN_PX, arena_size / 2)
    return min(max(centre, min_centre), arena_size - min_centre)

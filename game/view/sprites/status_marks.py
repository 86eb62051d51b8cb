"""Builds an icon above an enemy for each status, so that none is identified by colour alone."""

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Rows, hash_to_fraction
from game.gfx.camera import Camera
from game.gfx.sprites import NO_SPRITES, SpriteBatch
from game.sim.state.battle import Battle
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.enemy_layer import EnemyPoses, select_visible_enemies
from game.view.sprites.telegraphs import HEALTH_BAR_OFFSET, has_health_bar

ICON_SIZE, ICON_SPACING = 19, 0.86
"""`ICON_SPACING` is a fraction of `ICON_SIZE`."""
MAX_ICON_COUNT = 48
HEAD_OFFSET = 0.44
"""Distance above the sprite's centre, as a fraction of its size."""


def build_status_icons(
    battle: Battle,
    catalog: Catalog,
    sprite_tables: SpriteTables,
    camera: Camera,
    poses: EnemyPoses,
) -> SpriteBatch:
    """Return the status icons of the visible enemies."""
    enemies = battle.enemies
    if not np.count_nonzero(enemies.status_mask):
        return NO_SPRITES
    rows = select_visible_enemies(battle, camera, enemies.status_mask != 0)
    rows = _select_priority_enemies(battle, catalog, rows)
    status_mask = enemies.status_mask.take(rows)
    icon_counts = np.bitwise_count(status_mask).astype(np.intp)
    end_offsets = icon_counts.cumsum()
    # Each enemy shows either all of its icons or none.
    status_mask = status_mask[: end_offsets.searchsorted(MAX_ICON_COUNT, "right"), None]
    enemy_indices, status_indices = (status_mask & 1 << np.arange(len(catalog.statuses))).nonzero()
    column_offset = np.arange(len(enemy_indices)) - (end_offsets - (icon_counts + 1) / 2).take(enemy_indices)
    rows, size = rows.take(enemy_indices), ICON_SIZE / min(camera.scale, 1) ** 0.5
    body_size, is_below_bar = poses.size.take(rows), has_health_bar(battle, sprite_tables, rows)
    icon_lift = np.where(
        is_below_bar, body_size * HEALTH_BAR_OFFSET - 10 - size / 2, body_size * HEAD_OFFSET + size / 3
    )
    return SpriteBatch(
        x=enemies.x.take(rows) + column_offset * size * ICON_SPACING,
        y=enemies.y.take(rows),
        step_x=enemies.step_x.take(rows),
        step_y=enemies.step_y.take(rows),
        sprite=sprite_tables.status_icon.take(status_indices),
        size=size,
        lift=poses.lift.take(rows) + icon_lift,
    )


def _select_priority_enemies(battle: Battle, catalog: Catalog, rows: Rows) -> Rows:
    """Return the `rows` whose statuses get icons.

    Bosses and elites come first, then a sample by id, which is stable and evenly distributed.
    """
    enemies = battle.enemies
    is_boss_or_elite = catalog.enemy_columns.is_boss_or_elite.take(enemies.kind.take(rows)) | (
        enemies.affixes.take(rows) != 0
    )
    return rows.take((hash_to_fraction(enemies.id.take(rows)) - is_boss_or_elite).argsort()[:MAX_ICON_COUNT])

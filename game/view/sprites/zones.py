"""Builds sprites for the zones that shots leave on the ground."""

import numpy as np

from game.core.arrays import Array, Rows
from game.gfx.camera import Camera
from game.gfx.sprites import NO_SPRITES, PAINT_DYE, SpriteBatch
from game.sim.state.battle import Battle
from game.sim.state.pools import Zones
from game.view.resources.quality import QualityPreset
from game.view.resources.sprite_tables import SpriteTables

GROW_TICKS, FADE_TICKS = 10, 24
BASE_OPACITY, SPIN_SPEED = 0.62, 4
MIN_DRAWN_ZONES = 16
MAX_OPAQUE_ZONES = 6
"""Above this count, zone opacity is reduced so that telegraphs stay visible."""


def build_zone_sprites(
    battle: Battle,
    sprite_tables: SpriteTables,
    render_tick: float,
    time: float,
    camera: Camera,
    quality: QualityPreset,
    opacity: float,
) -> SpriteBatch:
    """Return the zone sprites, with the newest drawn last."""
    zones = battle.zones
    if not zones:
        return NO_SPRITES
    opacity *= BASE_OPACITY * min((MAX_OPAQUE_ZONES / len(zones)) ** 0.5, 1)
    growth_progress = ((render_tick - zones.spawn_tick) / GROW_TICKS).clip(0, 1)
    size = 2.2 * zones.radius * growth_progress * (2 - growth_progress)
    sprites = SpriteBatch(
        x=zones.x,
        y=zones.y,
        sprite=sprite_tables.zone_sprite.take(zones.kind),
        size=size,
        angle=zones.spawn_tick - SPIN_SPEED * time * sprite_tables.zone_is_spinning.take(zones.kind),
        fade=1 - opacity * ((zones.expiry_tick - render_tick) / FADE_TICKS).clip(0, 1),
        tint=sprite_tables.zone_colour.take(zones.kind),
        paint=PAINT_DYE,
    )
    return sprites.select_rows(_select_newest_zones(zones, size, camera, quality))


def _select_newest_zones(zones: Zones, size: Array, camera: Camera, quality: QualityPreset) -> Rows:
    """Return as many zone rows as `quality` allows, ordered from oldest to newest."""
    rows = zones.spawn_tick.argsort(kind="stable")
    max_count = max(round(len(zones) * quality.particle_multiplier**2), MIN_DRAWN_ZONES)
    if min(max_count, quality.max_zone_overdraw) >= len(zones):
        return rows
    visible_rows = rows.take(
        camera.get_visible_rows(zones.x.take(rows), zones.y.take(rows), size.take(rows) / 2)
    )
    newest_first = visible_rows[::-1][:max_count]
    overdraw = np.minimum(size.take(newest_first) ** 2 / camera.visible_area, 1).cumsum()
    return newest_first.compress(overdraw <= quality.max_zone_overdraw)[::-1]

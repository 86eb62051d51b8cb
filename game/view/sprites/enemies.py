"""Builds sprites for spawn warnings, shells and a boss's ring of thorns."""

from functools import lru_cache

import numpy as np

from game.core.arrays import Array
from game.gfx.camera import Camera
from game.gfx.colour import Colour, pack_colours
from game.gfx.sprites import NO_SPRITES, SpriteBatch, pack_sprites
from game.sim.state.battle import Battle
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.shots import compute_hostile_shot_size

THORN_SIZE, THORN_SPACING = 74, 48
THORN_TICKS, THORN_DELAY_TICKS, SHELL_HEIGHT = 20, 7, 190
NO_PACKED_SPRITES = pack_sprites()
(THORN_TINT,) = pack_colours([Colour.from_hex("#2A1622").scale_alpha(0.62)])


def pack_thorn_sprites(battle: Battle, sprite_tables: SpriteTables, render_tick: float) -> Array:
    if (ring := battle.ring) is None:
        return NO_PACKED_SPRITES
    age_ticks = min(render_tick - ring.spawn_tick, THORN_TICKS + THORN_DELAY_TICKS)
    return _pack_ring(ring.x, ring.y, ring.radius, age_ticks, sprite_tables.sprite_ids["boss_thorn"])


@lru_cache(maxsize=1)
def _pack_ring(x: float, y: float, inner_radius: float, age_ticks: float, sprite: int) -> Array:
    radius = inner_radius + THORN_SIZE / 4
    angle = np.linspace(0, 2 * np.pi, int(2 * np.pi * radius / THORN_SPACING), endpoint=False)
    indices = np.arange(len(angle))
    growth = ((age_ticks - indices % THORN_DELAY_TICKS) / THORN_TICKS).clip(0, 1)
    return pack_sprites(
        SpriteBatch(
            x=x + np.cos(angle) * radius,
            y=y + np.sin(angle) * radius - THORN_SIZE / 4,
            sprite=sprite,
            size=THORN_SIZE * growth * (-1.0) ** indices,
            gait=0.2,
            tint=THORN_TINT,
            phase=angle,
        )
    )


def build_warning_sprites(battle: Battle, sprite_tables: SpriteTables, render_tick: float) -> SpriteBatch:
    warnings = battle.spawn_warnings
    if not warnings:
        return NO_SPRITES
    pulse = 1 + 0.12 * np.sin((warnings.due_tick - render_tick) * 0.45)
    return SpriteBatch(
        x=warnings.x,
        y=warnings.y,
        sprite=sprite_tables.sprite_ids["fx_warning"],
        size=sprite_tables.enemy_warning_size.take(warnings.kind) * pulse,
    )


def build_shell_sprites(
    battle: Battle, sprite_tables: SpriteTables, camera: Camera, render_tick: float
) -> SpriteBatch:
    shells = battle.shells
    if not shells:
        return NO_SPRITES
    flight_progress = ((render_tick - 1 - shells.spawn_tick) / (shells.due_tick - shells.spawn_tick)).clip(
        0, 1
    )
    return SpriteBatch(
        x=_lerp_arrays(shells.from_x, shells.x, flight_progress),
        y=_lerp_arrays(shells.from_y, shells.y, flight_progress),
        lift=4 * flight_progress * (1 - flight_progress) * SHELL_HEIGHT,
        sprite=sprite_tables.sprite_ids["shot_enemy_lob"],
        size=compute_hostile_shot_size(camera, render_tick) * 1.25,
        angle=flight_progress * 9,
    )


def _lerp_arrays(start: Array, end: Array, fraction: Array) -> Array:
    return start + (end - start) * fraction

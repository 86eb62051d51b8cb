"""Builds sprites for the hero's minions."""

from dataclasses import replace

import numpy as np

from game.gfx.sprites import NO_SPRITES, SpriteBatch
from game.sim.state.battle import Battle
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.friendly import RECOIL_TICKS

MINION_SIZE, GROW_TICKS = 42, 9
FADE_SECONDS, FADE_RISE = 0.9, 26


class MinionSprites:
    """Caches the last minion sprites, to fade them out after the hero's death stops the battle."""

    def __init__(self) -> None:
        self._last_sprites: SpriteBatch = NO_SPRITES
        self._last_alive_time = 0.0

    def build_sprites(
        self, battle: Battle, sprite_tables: SpriteTables, render_tick: float, time: float
    ) -> SpriteBatch:
        if battle.player.hero.health > 0:
            self._last_sprites, self._last_alive_time = (
                _build_live_sprites(battle, sprite_tables, render_tick),
                time,
            )
            return self._last_sprites
        fade_progress = min((time - self._last_alive_time) / FADE_SECONDS, 1)
        return replace(
            self._last_sprites,
            fade=fade_progress,
            lift=FADE_RISE * fade_progress,
            flash=0,
            step_x=0,
            step_y=0,
        )


def _build_live_sprites(battle: Battle, sprite_tables: SpriteTables, render_tick: float) -> SpriteBatch:
    minions = battle.minions
    if not minions:
        return NO_SPRITES
    growth_scale = (
        np.minimum(render_tick - minions.spawn_tick, minions.expiry_tick - render_tick) / GROW_TICKS
    ).clip(0.1, 1)
    return SpriteBatch(
        x=minions.x.copy(),
        y=minions.y.copy(),
        step_x=minions.step_x.copy(),
        step_y=minions.step_y.copy(),
        sprite=sprite_tables.minion_sprite.take(minions.kind),
        size=MINION_SIZE * growth_scale * np.where(minions.has_target & (minions.aim_x < minions.x), -1, 1),
        gait=0.6,
        phase=minions.id * 0.381,
        flash=0.4 * (1 - (render_tick - minions.last_fire_tick) / RECOIL_TICKS).clip(0, 1),
    )

"""Builds sprites for props and cores."""

from math import sin

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Array
from game.gfx.sprites import NO_SPRITES, SpriteBatch
from game.sim.state.battle import MUZZLE_OFFSETS, Battle
from game.view.resources.sprite_tables import SpriteTables

CORE_SIZE, PROP_SIZE = 40, 56
RECOIL_TICKS, WOBBLE_TICKS = 8, 24


def build_prop_sprites(battle: Battle, sprite_tables: SpriteTables, render_tick: float) -> SpriteBatch:
    props = battle.props
    if not props:
        return NO_SPRITES
    wobble: Array | float = 0
    if max(props.last_hit_tick.tolist()) > render_tick - WOBBLE_TICKS:
        hit_age = render_tick - props.last_hit_tick
        wobble = np.sin(hit_age * 0.9) * 0.2 * (1 - hit_age / WOBBLE_TICKS).clip(0, 1)
    sprite = sprite_tables.prop_sprite.take(props.kind)
    return SpriteBatch(x=props.x, y=props.y, sprite=sprite, size=PROP_SIZE, angle=wobble)


def build_core_sprites(
    battle: Battle, catalog: Catalog, sprite_tables: SpriteTables, render_tick: float
) -> list[SpriteBatch]:
    hero, cores = battle.player.hero, []
    for index, (wand, (dx, dy)) in enumerate(zip(battle.player.wands, MUZZLE_OFFSETS, strict=False)):
        recoil = max(1 - (render_tick - max(timer.last_cast_tick for timer in wand.timers)) / RECOIL_TICKS, 0)
        cores.append(
            SpriteBatch(
                hero.x + dx,
                hero.y + dy,
                step_x=hero.step_x,
                step_y=hero.step_y,
                sprite=sprite_tables.sprite_ids[catalog.cores[wand.deck.core].sprite],
                size=CORE_SIZE * (1 if index == battle.player.active_wand else 0.8) * (1 + 0.2 * recoil),
                lift=3 * sin(render_tick / 20 + 2 * index) - 6 + hero.height / 2,
                flash=0.3 * recoil,
            )
        )
    return cores

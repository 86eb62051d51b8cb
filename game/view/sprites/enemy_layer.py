"""Draws the enemies from their pool's columns, sorted by depth with the other upright sprites."""

from math import floor
from typing import Any, NamedTuple

import numpy as np

from game.core.arrays import F32, I32, U32, Array, Bools, Rows, find_rows, get_bounds
from game.gfx.camera import Camera
from game.gfx.colour import Colour
from game.gfx.data_texture import DataTexture, LookupTable
from game.gfx.device import Device, InstancedQuads
from game.gfx.shaders import COLUMNS_UNIT
from game.gfx.sprite_linking import ENEMY_SOURCE
from game.gfx.sprites import DEFAULT_STYLE, DrawStyle, draw_sprites
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState
from game.view.resources.sprite_tables import SpriteTables

GROW_TICKS, LEAP_HEIGHT_PER_TICK = 9, 2.6
CULLING_MARGIN = 130
MAX_WARD_SPRITES = 300
MAX_DEPTH_LEVELS_PER_UNIT = 4
MIN_SHADOW_SCALE = 0.08
"""Below this camera scale, the shadow of an ordinary enemy is less than one pixel high."""
FOOT_OFFSET = 0.4
"""Distance from a sprite's centre down to its base, as a fraction of its size."""
SHADOW_STYLE = DrawStyle(
    sprite_override="fx_shadow", stretch=(0.86, 0.3), y_offset=FOOT_OFFSET, colour=Colour(0, 0, 0, 0.34)
)
IS_AIRBORNE_BY_STATE = np.isin(list(AttackState), (AttackState.LEAPING, AttackState.LAUNCHED))


class EnemyPoses(NamedTuple):
    """What the depth order depends on, per pool row. shaders/instance_enemy.glsl computes the rest."""

    size: F32
    lift: F32
    progress: F32
    """The elapsed fraction of the attack state."""


def compute_enemy_poses(battle: Battle, sprite_tables: SpriteTables, render_tick: float) -> EnemyPoses:
    enemies = battle.enemies
    kind = enemies.kind.astype(np.intp)
    size = sprite_tables.enemy_size_per_radius.take(kind) * enemies.radius
    if len(rows := find_rows(enemies.spawn_tick > int(render_tick) - GROW_TICKS)):
        growth = np.subtract(render_tick, enemies.spawn_tick.take(rows), dtype=np.float32) / GROW_TICKS
        size[rows] *= np.maximum(growth, 0.2)
    lift, progress = sprite_tables.enemy_hover.take(kind), np.zeros(len(enemies), np.float32)
    if np.count_nonzero(enemies.attack_state):
        rows = find_rows(enemies.attack_state != AttackState.WAITING.value)
        start_tick = enemies.state_start_tick.take(rows)
        duration = np.maximum(enemies.state_end_tick.take(rows) - start_tick, 1)
        progress[rows] = fraction = ((render_tick - 1 - start_tick) / duration).clip(0, 1)
        flight_ticks = duration * IS_AIRBORNE_BY_STATE.take(enemies.attack_state.take(rows))
        lift[rows] += 4 * LEAP_HEIGHT_PER_TICK * fraction * (1 - fraction) * flight_ticks
    return EnemyPoses(size, lift, progress)


def _compute_depths(y: Array, size: Array, lift: Array) -> Array:
    return y + size * FOOT_OFFSET + lift * 4


def select_visible_enemies(battle: Battle, camera: Camera, mask: Bools) -> Rows:
    """Return the rows in `mask` that are in or near the view."""
    rows, enemies = find_rows(mask), battle.enemies
    return rows.take(camera.get_visible_rows(enemies.x.take(rows), enemies.y.take(rows), CULLING_MARGIN))


def argsort_depths(depths: F32) -> I32:
    """Return a stable argsort of `depths`, quantised to at most `MAX_DEPTH_LEVELS_PER_UNIT`.

    The depth and the index share one 32-bit key, which sorts faster than a 64-bit one. A very large crowd
    therefore has fewer depth levels, but a million sprites still have 4,096.
    """
    if not len(depths):
        return np.zeros(0, np.int32)
    # At most 22 bits remain for the level, so float32 rounding cannot overflow them.
    index_bit_count = max(len(depths).bit_length(), 10)
    min_depth, max_depth = get_bounds(depths)
    min_depth = floor(min_depth)
    max_level = (1 << 32 - index_bit_count) - 1
    levels = depths - min_depth
    levels *= min(max_level / max(max_depth - min_depth, 1), MAX_DEPTH_LEVELS_PER_UNIT)
    keys = levels.astype(np.int32).view(np.uint32)
    keys <<= index_bit_count
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()
    keys &= (1 << index_bit_count) - 1
    return keys.view(np.int32)


class IndexedQuads:
    """Draws the sprites that a list of `in_enemy_index` values selects."""

    def __init__(self, device: Device, fragment_shader: str) -> None:
        self._device, self.count = device, 0
        self._buffer = device.context.buffer(reserve=4, dynamic=True)
        self.quads = InstancedQuads(
            device, ENEMY_SOURCE, fragment_shader, (self._buffer, "i/i", "in_enemy_index")
        )

    def set_indices(self, indices: I32) -> None:
        self.count = len(indices)
        if self.count:
            self._device.upload_buffer(self._buffer, indices)


class EnemyLayer:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._columns, self._table = DataTexture(device, COLUMNS_UNIT), LookupTable(device)
        self._sorted, self._overlay = (
            IndexedQuads(device, "sprite.frag"),
            IndexedQuads(device, "palette.frag"),
        )
        self._uniforms: dict[str, Any] = {}
        self._has_shadows = False

    def update(
        self,
        battle: Battle,
        sprite_tables: SpriteTables,
        camera: Camera,
        poses: EnemyPoses,
        tints: tuple[U32, F32],
        upright_sprites: Array,
        *,
        render_tick: float,
        flash_multiplier: float,
    ) -> None:
        """Upload the enemies and `upright_sprites`, which are records of `SPRITE_DTYPE`.

        `tints` holds the packed colour and the squash that effects apply to each pool row.
        """
        enemies = battle.enemies
        depths = np.concatenate(
            (
                _compute_depths(enemies.y, poses.size, poses.lift),
                _compute_depths(upright_sprites["y"], abs(upright_sprites["size"]), upright_sprites["lift"]),
            )
        )
        self._sorted.set_indices(argsort_depths(depths))
        overlay_indices = find_rows(sprite_tables.enemy_is_boss.take(enemies.kind))
        if np.count_nonzero(enemies.ward):
            warded_rows = select_visible_enemies(battle, camera, enemies.ward != 0)[:MAX_WARD_SPRITES]
            overlay_indices = np.concatenate((overlay_indices, ~warded_rows))
        self._overlay.set_indices(overlay_indices.astype(np.int32))
        self._has_shadows = camera.scale >= MIN_SHADOW_SCALE
        if not len(depths):
            return
        self._table.set_columns(sprite_tables.enemy_sprite, sprite_tables.status_tint)
        self._columns.upload_columns(
            *(
                enemies.status_mask,
                enemies.x,
                enemies.y,
                enemies.step_x,
                enemies.step_y,
                enemies.kind,
                enemies.id,
            ),
            *(enemies.last_hit_tick, enemies.speed_multiplier, enemies.attack_state, enemies.heading_x),
            *poses,
            *tints,
            upright_sprites,
        )
        self._uniforms = {
            "u_instance_row_count": len(enemies),
            "u_enemy_tick": render_tick,
            "u_enemy_hero_x": battle.player.hero.x,
            "u_enemy_flash_multiplier": flash_multiplier,
            "u_enemy_ward_sprite": sprite_tables.sprite_ids["fx_bubble"],
        }

    def draw_shadows(self, time: float, interpolation_alpha: float) -> None:
        if self._has_shadows:
            self._draw_indexed(self._sorted, SHADOW_STYLE, time, interpolation_alpha)

    def draw(self, time: float, interpolation_alpha: float) -> None:
        self._draw_indexed(self._sorted, DEFAULT_STYLE, time, interpolation_alpha)

    def draw_overlay(self, time: float, interpolation_alpha: float, **uniforms: Any) -> None:
        """Draw the bosses a second time, so that the shots around them do not hide them, and the wards."""
        self._draw_indexed(self._overlay, DEFAULT_STYLE, time, interpolation_alpha, **uniforms)

    def _draw_indexed(
        self,
        indexed: IndexedQuads,
        style: DrawStyle,
        time: float,
        interpolation_alpha: float,
        **uniforms: Any,
    ) -> None:
        if indexed.count:
            self._columns.bind_texture()
            self._table.bind_texture()
            draw_sprites(
                self._device,
                indexed.quads,
                indexed.count,
                style,
                time,
                interpolation_alpha,
                **self._uniforms,
                **uniforms,
            )

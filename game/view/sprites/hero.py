"""Builds sprites for the hero, its aura and its weapon, posed by the current clip."""

from bisect import bisect_right
from cmath import phase, rect
from functools import partial
from math import copysign, pi, radians, sin
from operator import attrgetter
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.records.clips import Clip
from game.content.records.perks import HeroKit
from game.gfx.colour import pack_hex_colour
from game.gfx.sprites import NO_SPRITES, PAINT_DYE, PAINT_PALETTE_SWAP, SpriteBatch
from game.sim.state.battle import Battle
from game.sim.state.hero import Hero, has_window
from game.view.resources.sprite_tables import SpriteTables

HERO_LIFT = 8
AURA_SCALE, WEAPON_SIZE = 1.34, 78
"""`AURA_SCALE` is a multiple of the hero's size."""
IDLE_WEAPON_SCALE = 0.62
SWIM_DEPTH_PX = 12
MARKER_FADE_ZOOMS = 0.66, 0.78
IDLE_SWING = -58


class PoseChannels(NamedTuple):
    """The values of a `Pose` keyframe, which documents them."""

    swing: float = IDLE_SWING
    extend: float = 0
    lean: float = 0
    squash: float = 0
    hop: float = 0


get_pose_channels = attrgetter(*PoseChannels._fields)


def sample_pose(clip: Clip, age_ticks: float) -> PoseChannels:
    """Interpolate the keyframes of `clip` linearly, and hold the first and last outside their range."""
    if not (poses := clip.poses):
        return PoseChannels()
    progress = age_ticks / clip.duration_ticks
    index = bisect_right(poses, progress, key=attrgetter("at"))
    start, end = poses[max(index - 1, 0)], poses[min(index, len(poses) - 1)]
    fraction = (progress - start.at) / (end.at - start.at) if end.at > start.at else 0
    channel_ranges = zip(get_pose_channels(start), get_pose_channels(end), strict=True)
    return PoseChannels._make([first + (last - first) * fraction for first, last in channel_ranges])


def build_hero_sprites(
    battle: Battle,
    catalog: Catalog,
    kit: HeroKit,
    sprite_tables: SpriteTables,
    interpolation_alpha: float,
    reduced_flashing: bool,
) -> list[SpriteBatch]:
    """Return the shadow, ring, aura, body and weapon sprites, from back to front.

    If `reduced_flashing`, the hero fades instead of blinking.
    """
    hero, render_tick = battle.player.hero, battle.tick + interpolation_alpha
    form, facing_sign = catalog.forms.records[hero.form], copysign(1, hero.facing_x)
    pose = (
        sample_pose(
            catalog.clips[hero.clip_playback.clip],
            hero.clip_playback.age_ticks + interpolation_alpha * (not hero.is_diving),
        )
        if hero.clip_playback
        else _compute_idle_pose(hero, render_tick)
    )
    height = hero.height - hero.height_delta * (1 - interpolation_alpha)
    lift = HERO_LIFT + height + pose.hop - SWIM_DEPTH_PX * hero.is_swimming - pose.squash * kit.size * 0.42
    is_recovering = hero.health > 0 and battle.tick < hero.invulnerable_end_tick < battle.tick + 600
    is_blinking = is_recovering and not reduced_flashing and battle.tick % 8 < 4
    is_running = abs(hero.step_x) + abs(hero.step_y) > 0.5 and not hero.is_airborne
    build_body_sprite = partial(
        SpriteBatch,
        hero.x,
        hero.y,
        hero.step_x,
        hero.step_y,
        lift=lift,
        angle=radians(pose.lean) * facing_sign,
        flat=pose.squash,
        gait=0 if hero.clip_playback or hero.health <= 0 else 1.2 if is_running else 0.25,
        fade=0.4 * (has_window(hero, catalog, "invulnerable") or (is_recovering and reduced_flashing)),
    )
    foot_y, shadow_scale = hero.y + kit.size * 0.31, 1 / (1 + height / 160)
    build_foot_sprite = partial(SpriteBatch, hero.x, foot_y, hero.step_x, hero.step_y)
    colour, has_forms = pack_hex_colour(form.colour), "form" in hero.moves
    flash = max(1 - (render_tick - hero.last_hit_tick) / 14, 0.35 * is_blinking) * (hero.health > 0)
    return [
        build_foot_sprite(
            sprite=sprite_tables.sprite_ids["fx_shadow"],
            size=kit.size * shadow_scale,
            flat=0.6,
            fade=0.5,
            tint=0xFF000000,
        ),
        build_foot_sprite(
            sprite=sprite_tables.sprite_ids["hero_ring"],
            size=kit.size * 1.1 * shadow_scale,
            flat=0.58,
            tint=colour * has_forms,
        ),
        build_body_sprite(
            sprite=sprite_tables.sprite_ids[form.aura],
            size=facing_sign * kit.size * AURA_SCALE * has_forms,
        ),
        build_body_sprite(
            sprite=sprite_tables.sprite_ids[kit.sprite],
            size=facing_sign * kit.size,
            flash=flash,
            paint=PAINT_PALETTE_SWAP * has_forms,
        ),
        _build_weapon_sprite(hero, catalog, kit, sprite_tables, pose, lift),
    ]


def build_marker_sprites(
    battle: Battle, sprite_tables: SpriteTables, zoom: float, render_tick: float
) -> tuple[SpriteBatch, SpriteBatch]:
    """Return a dark backdrop and an arrow for the hero, which fade in as `zoom` decreases."""
    hero, (opaque_zoom, transparent_zoom) = battle.player.hero, MARKER_FADE_ZOOMS
    if (fade := max((zoom - opaque_zoom) / (transparent_zoom - opaque_zoom), 0)) >= 1:
        return NO_SPRITES, NO_SPRITES
    build_marker = partial(SpriteBatch, hero.x, hero.y, hero.step_x, hero.step_y, fade=fade, paint=PAINT_DYE)
    backdrop = build_marker(
        sprite=sprite_tables.sprite_ids["fx_glow"],
        size=260,
        tint=pack_hex_colour("#000000"),
        fade=0.35 + 0.65 * fade,
    )
    lift = hero.height + (44 + 3 * sin(render_tick / 9)) / zoom
    arrow = build_marker(
        sprite=sprite_tables.sprite_ids["ui_arrow"],
        size=30 / zoom,
        lift=lift,
        angle=pi / 2,
        tint=0xFFFFFFFF,
    )
    return backdrop, arrow


def _compute_idle_pose(hero: Hero, render_tick: float) -> PoseChannels:
    """Return the pose when no clip is playing: jumping, landing, wall-sliding, swimming or dead."""
    if hero.health <= 0:
        return PoseChannels(swing=80, lean=-80, squash=0.15)
    squash = 0.22 * max(1 - (render_tick - hero.landing_tick) / 9, 0) - min(
        abs(hero.vertical_speed) / 45, 0.18
    )
    lean = -16 if hero.is_wall_sliding else 12 + 5 * sin(render_tick / 7) if hero.is_swimming else 0
    return PoseChannels(swing=IDLE_SWING + 4 * sin(render_tick / 24), lean=lean, squash=squash)


def _build_weapon_sprite(
    hero: Hero, catalog: Catalog, kit: HeroKit, sprite_tables: SpriteTables, pose: PoseChannels, lift: float
) -> SpriteBatch:
    """Return the weapon sprite.

    During a clip it rotates around the body from the facing direction. Otherwise it is at the hand socket.
    """
    facing_sign, sprite = copysign(1, hero.facing_x), catalog.weapons[hero.weapon].sprite
    facing = complex(hero.facing_x, hero.facing_y) if hero.clip_playback else complex(facing_sign)
    direction = facing * rect(1, radians(pose.swing) * facing_sign)
    hand_x, hand_y = catalog.get_socket(kit.sprite, "hand")
    grip_offset = (
        direction * (hand_x * kit.size * 0.8 + pose.extend) + 8j
        if hero.clip_playback
        else complex(hand_x * facing_sign, hand_y) * kit.size
    )
    size = WEAPON_SIZE * (1 if hero.clip_playback else IDLE_WEAPON_SCALE)
    pivot_x, pivot_y = catalog.get_rig(sprite).pivot
    centre = (
        complex(hero.x, hero.y) + grip_offset - direction * complex(pivot_x, pivot_y * facing_sign) * size
    )
    return SpriteBatch(
        centre.real,
        centre.imag,
        hero.step_x,
        hero.step_y,
        lift=lift,
        sprite=sprite_tables.sprite_ids[sprite],
        size=facing_sign * size,
        angle=phase(direction * facing_sign),
    )

"""Draws the hero's shots and hostile shots straight from their pools' columns."""

from math import sin

import numpy as np

from game.content.records.shots import ShotFeature
from game.core.arrays import Array
from game.gfx.camera import Camera
from game.gfx.colour import WHITE, Colour
from game.gfx.data_texture import LookupTable
from game.gfx.device import Device, InstancedQuads
from game.gfx.sprite_linking import SHOT_SOURCE
from game.gfx.sprites import DrawStyle, draw_sprites
from game.sim.state.battle import Battle
from game.view.resources.quality import QualityPreset
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.parry_cues import FRAME_SCALE

ATTRIBUTE_FORMATS = {"x": "f", "y": "f", "vx": "f", "vy": "f", "kind": "i", "radius": "f", "id": "u"}
"""The attributes of shaders/instance_shot.glsl, without their prefix. The last two are optional."""
KEEP_ALL_THRESHOLD = 1 << 16
"""The sampling threshold at which every shot of a kind is drawn. At 0, none is."""
MAX_HIDDEN_LIFETIME_TICKS = 3
SHOT_SIZE_PER_RADIUS, SHOT_SIZE_EXTRA, HOSTILE_SHOT_SIZE = 2.4, 8, 26
MAX_GLOW_COUNT, MIN_SHOTS_PER_CARD = 1500, 60
GLOW_FADE_COVERAGE = 0.3, 0.6
"""The fractions of the view covered by shots at which glows start and finish fading out."""
MAX_EXAMINED_SHOTS = 4096
"""Above this count, the visible count and coverage are estimated from evenly spaced rows."""
ALIGNED_STYLE = DrawStyle(align_to_motion=True)
GLOW_STYLE = DrawStyle(
    sprite_override="fx_glow",
    stretch=(2.6, 1.8),
    align_to_motion=True,
    colour=Colour(1, 1, 1, 0.36),
    is_additive=True,
)


class ShotBuffers:
    """One instance buffer per column."""

    def __init__(self, device: Device) -> None:
        self._device, self._count = device, 0
        self._buffers = [device.context.buffer(reserve=4, dynamic=True) for _ in ATTRIBUTE_FORMATS]
        bindings = [
            (buffer, f"{vertex_format}/i", f"in_shot_{name}")
            for buffer, (name, vertex_format) in zip(self._buffers, ATTRIBUTE_FORMATS.items(), strict=True)
        ]
        self._quads_by_column_count = {
            count: InstancedQuads(device, SHOT_SOURCE, "sprite.frag", *bindings[:count])
            for count in range(len(bindings) - 2, len(bindings) + 1)
        }

    def upload_columns(self, *columns: Array) -> None:
        """Upload `columns` unchanged. They are in the order of `ATTRIBUTE_FORMATS`."""
        self._count, self._quads = len(columns[0]), self._quads_by_column_count[len(columns)]
        for buffer, column in zip(self._buffers, columns, strict=False):
            self._device.upload_buffer(buffer, column)

    def draw(
        self,
        table: LookupTable,
        size: tuple[float, float],
        style: DrawStyle,
        time: float,
        interpolation_alpha: float,
    ) -> None:
        """Draw the shots. `size` is their width per unit of radius, and a constant to add to it."""
        table.bind_texture()
        draw_sprites(
            self._device, self._quads, self._count, style, time, interpolation_alpha, u_shot_size=size
        )


class HeroShotLayer:
    def __init__(self, device: Device) -> None:
        self._buffers, self._table = ShotBuffers(device), LookupTable(device)
        self._has_shots, self._glow_opacity = False, 0.0

    def update(
        self, battle: Battle, sprite_tables: SpriteTables, camera: Camera, quality: QualityPreset
    ) -> None:
        shots, specs = battle.shots, battle.specs
        self._has_shots, self._glow_opacity = bool(shots), 0
        if not shots:
            return
        keep_fraction = np.ones(len(specs))
        stride = -(-len(shots) // MAX_EXAMINED_SHOTS)
        rows = camera.get_visible_rows(shots.x[::stride], shots.y[::stride], 60) * stride
        if specs.has_feature(ShotFeature.BEAM, ShotFeature.GHOST):
            # Beams are drawn from their events, and a very short-lived ghost shot only positions a blast.
            is_drawn = specs.lifetime > MAX_HIDDEN_LIFETIME_TICKS
            rows, keep_fraction = (
                rows.compress(is_drawn.take(shots.spec.take(rows))),
                keep_fraction * is_drawn,
            )
        columns: list[Array] = [shots.x, shots.y, shots.vx, shots.vy, shots.spec, shots.radius]
        if (visible_count := len(rows) * stride) > quality.max_shot_count:
            # Cards with few visible shots keep all of them.
            card_counts = np.bincount(
                specs.card.take(shots.spec.take(rows)), minlength=len(sprite_tables.card_sprite)
            )
            card_fraction = MIN_SHOTS_PER_CARD / np.maximum(
                card_counts.take(specs.card) * stride, MIN_SHOTS_PER_CARD
            )
            keep_fraction *= np.maximum(quality.max_shot_count / visible_count, card_fraction)
            columns.append(shots.id)
        if quality.has_glows and visible_count <= MAX_GLOW_COUNT:
            size = shots.radius.take(rows) * SHOT_SIZE_PER_RADIUS + SHOT_SIZE_EXTRA
            self._glow_opacity = compute_glow_opacity(float(np.square(size).sum()) * stride, camera)
        sprite = np.where(
            specs.element == sprite_tables.card_element.take(specs.card),
            sprite_tables.card_sprite.take(specs.card),
            sprite_tables.element_sprite.take(specs.element),
        )
        self._table.set_columns(
            sprite, sprite_tables.element_colour.take(specs.element), keep_fraction * KEEP_ALL_THRESHOLD
        )
        self._buffers.upload_columns(*columns)

    def draw_glows(self, opacity: float, time: float, interpolation_alpha: float) -> None:
        if self._glow_opacity:
            colour = GLOW_STYLE.colour.scale_alpha(opacity * self._glow_opacity)
            self._draw_shots(GLOW_STYLE._replace(colour=colour), time, interpolation_alpha)

    def draw(self, opacity: float, time: float, interpolation_alpha: float) -> None:
        if self._has_shots:
            style = DrawStyle(align_to_motion=True, colour=WHITE.scale_alpha(opacity))
            self._draw_shots(style, time, interpolation_alpha)

    def _draw_shots(self, style: DrawStyle, time: float, interpolation_alpha: float) -> None:
        self._buffers.draw(
            self._table, (SHOT_SIZE_PER_RADIUS, SHOT_SIZE_EXTRA), style, time, interpolation_alpha
        )


def compute_glow_opacity(shot_area: float, camera: Camera) -> float:
    """Return the glow opacity, which falls as `shot_area` covers the view to avoid saturating it."""
    start, end = GLOW_FADE_COVERAGE
    return min(max((end - shot_area / camera.visible_area) / (end - start), 0), 1)


def compute_hostile_shot_size(camera: Camera, render_tick: float) -> float:
    """Return the width of a hostile shot, which keeps most of its screen size as the camera zooms out."""
    return float(HOSTILE_SHOT_SIZE * (1 + 0.06 * sin(render_tick * 0.3)) / min(camera.scale, 1) ** 0.5)


class HostileShotLayer:
    def __init__(self, device: Device) -> None:
        self._buffers = ShotBuffers(device)
        self._shot_table, self._frame_table = LookupTable(device), LookupTable(device)

    def draw(
        self,
        battle: Battle,
        sprite_tables: SpriteTables,
        camera: Camera,
        time: float,
        interpolation_alpha: float,
    ) -> None:
        """Draw the hostile shots over their parry frames."""
        if not (shots := battle.hostile_shots):
            return
        self._buffers.upload_columns(shots.x, shots.y, shots.vx, shots.vy, shots.attack)
        size = compute_hostile_shot_size(camera, battle.tick + interpolation_alpha)
        passes = [(self._shot_table, sprite_tables.attack_sprite, size)]
        # The range of attacks is a conservative test, and much cheaper than a lookup per shot.
        if sprite_tables.attack_frame_sprite[shots.attack.min() : shots.attack.max() + 1].max() >= 0:
            passes.insert(0, (self._frame_table, sprite_tables.attack_frame_sprite, size * FRAME_SCALE))
        for table, sprite, width in passes:
            table.set_columns(sprite, np.zeros(0), (sprite >= 0) * KEEP_ALL_THRESHOLD)
            self._buffers.draw(table, (0, width), ALIGNED_STYLE, time, interpolation_alpha)

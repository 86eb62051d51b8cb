"""Plays the effects, feedback presets and sounds bound to signals, with its own random generator."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from game.audio.commands import Play
from game.content.records.bindings import Binding
from game.content.records.effects import Effect
from game.core.arrays import Array, Bools, Rows, find_rows
from game.gfx.camera import Camera
from game.gfx.particles import ParticleBuffer
from game.sim.state.battle import Battle
from game.view.effects.attached_particles import AttachedParticles, find_enemy_rows, get_body_positions
from game.view.effects.bursts import (
    SOURCE_FIELD_COUNT,
    BurstQueue,
    CompiledBurst,
    EffectParams,
    ParticleLayer,
    compile_burst,
)
from game.view.effects.links import build_link_particles
from game.view.effects.screen_effects import REDUCED_FLASH_MULTIPLIER, ScreenEffects
from game.view.effects.tints import SpriteTints
from game.view.resources.render_resources import RenderResources
from game.view.resources.signals import HERO_BODY_ID, Signal, select_rows
from game.view.sprites.hero import HERO_LIFT

CULL_MARGIN_PX = 80
ATTENUATION_THRESHOLD, PLAY_COUNT_DECAY_SECONDS = 3, 0.3
MIN_THINNED_ROWS = 1024
"""Rows of equal priority are thinned by a stride, to no fewer than this, before they are sampled."""
SOUND_COOLDOWN_SECONDS = 0.1
"""The mixer would drop a repeat within this interval, so none is sent."""
HERO_SHOT_SIGNALS = {"cast", "hit", "crit", "blast", "beam", "catalyst", "catalyst_link", "wall_hit"}
"""The signals whose effects are scaled by the `shot_opacity` setting."""

DEFAULT_PARAMS: EffectParams = {"size": 1, "count": 1, "life": 1, "speed": 1, "spin": 1, "opacity": 1}


class CompiledEffect(NamedTuple):
    """An effect with the parameters of one binding applied."""

    effect: Effect
    binding: Binding
    params: EffectParams
    bursts: list[CompiledBurst]


class EffectPlayer:
    def __init__(
        self, resources: RenderResources, hero_sprite: str, hero_size: float, particle_capacity: int
    ) -> None:
        self._resources, self._hero_appearance = resources, (hero_sprite, hero_size)
        self._rng = np.random.default_rng(0)
        self._last_play_times: dict[tuple[str, str], float] = {}
        self._recent_play_counts: dict[str, tuple[float, float]] = {}
        self.ground_particles, self.air_particles = (
            ParticleBuffer(resources.device, 400),
            ParticleBuffer(resources.device, particle_capacity),
        )
        self.attached_particles, self.tints, self.screen_effects = (
            AttachedParticles(resources.device),
            SpriteTints(),
            ScreenEffects(resources),
        )
        self.pending_sounds: list[Play] = []
        """Sound commands that the owner drains."""
        self.time = 0.0
        self._burst_queue = BurstQueue(self.ground_particles, self.air_particles, self.attached_particles)
        self._is_batching = False
        self._bindings_by_subject: dict[tuple[str, str], list[tuple[Binding, CompiledEffect | None]]] = {}
        self._compiled_sprite_tables = resources.sprite_tables
        """The tables that `_bindings_by_subject` was built with. Reloading content or art replaces them."""
        self._last_visibility: tuple[Array, Bools] | None = None
        """The `x` column of the previous signal in a batch, and its visibility mask."""

    @contextmanager
    def batch_effects(self) -> Iterator[None]:
        """Emit the bursts of all effects in the block at its end. `time` and the camera must not change."""
        self._is_batching = True
        try:
            yield
        finally:
            self._is_batching, self._last_visibility = False, None
            self._burst_queue.emit_particles(self.time)

    def handle_signal(self, signal: Signal, battle: Battle, camera: Camera) -> None:
        visible_rows = None
        for binding, compiled in self._get_bindings(signal.name, signal.subject) if len(signal.x) else ():
            if (
                compiled
                and binding.lifecycle == "follow"
                and not self._try_start_cooldown(binding.id, signal.subject, compiled.effect.every_sec)
            ):
                continue
            if binding.sound:
                self._queue_sound(binding.sound, signal, camera)
            if not (compiled or binding.feedback):
                continue
            if visible_rows is None:
                visible_rows = self._find_visible_rows(signal, camera)
            if binding.feedback and len(visible_rows):
                self.play_feedback(binding.feedback)
            if compiled and len(visible_rows):
                self._play_at_rows(
                    compiled, signal, self._sample_rows(compiled.effect, signal, visible_rows), battle
                )

    def play_feedback(self, name: str) -> None:
        feedback = self._resources.catalog.feedback[name]
        self.screen_effects.apply_feedback(feedback)
        if feedback.sound:
            self.pending_sounds.append(Play(feedback.sound))

    def play_effect(self, effect: Effect, binding: Binding, signal: Signal, battle: Battle) -> None:
        """Play `effect` at every row of `signal`.

        `binding` supplies only the parameters, socket and alignment; its own signal and effect are ignored.
        """
        self._play_at_rows(self._compile_effect(effect, binding), signal, _list_rows(signal), battle)

    def _get_bindings(self, name: str, subject: str) -> list[tuple[Binding, CompiledEffect | None]]:
        """Return the bindings of the signal `name` that match `subject`, with their effects."""
        if self._compiled_sprite_tables is not self._resources.sprite_tables:
            self._compiled_sprite_tables, self._bindings_by_subject = self._resources.sprite_tables, {}
        if (bindings := self._bindings_by_subject.get((name, subject))) is None:
            catalog = self._resources.catalog
            bindings = self._bindings_by_subject[name, subject] = [
                (
                    binding,
                    self._compile_effect(catalog.effects[binding.effect], binding)
                    if binding.effect
                    else None,
                )
                for binding in catalog.bindings_by_signal[name]
                if binding.matches_subject(subject)
            ]
        return bindings

    def _compile_effect(self, effect: Effect, binding: Binding) -> CompiledEffect:
        params = (
            DEFAULT_PARAMS | {name: param.default for name, param in effect.params.items()} | binding.params
        )
        sprite_ids, is_attached = self._resources.sprite_tables.sprite_ids, effect.placement == "socket"
        bursts = [
            compile_burst(burst, params, sprite_ids[burst.sprite], is_attached=is_attached)
            for burst in effect.bursts
        ]
        return CompiledEffect(effect, binding, params, bursts)

    def _find_visible_rows(self, signal: Signal, camera: Camera) -> Rows:
        if self._last_visibility and self._last_visibility[0] is signal.x:
            is_visible = self._last_visibility[1]
        else:
            is_visible = camera.get_visible_mask(signal.x, signal.y, CULL_MARGIN_PX)
            self._last_visibility = (signal.x, is_visible) if self._is_batching else None
        return find_rows(is_visible if signal.mask is None else is_visible & signal.mask)

    def _play_at_rows(self, compiled: CompiledEffect, signal: Signal, rows: Rows, battle: Battle) -> None:
        effect, _, params, bursts = compiled
        if "trim" in effect.tags and not self._resources.quality_preset.has_decoration:
            return
        opacity = params["opacity"] * self._get_opacity_multiplier(effect, signal)
        if bursts:
            self._queue_bursts(compiled, self._build_sources(compiled, signal, rows, battle), opacity)
        elif wash := effect.wash:
            colour, life = (
                select_rows(signal.resolve_colour(wash.colour), rows),
                wash.life_sec * params["life"],
            )
            self.tints.add(_get_body_ids(signal, rows), wash, colour, wash.opacity * opacity, life, self.time)
        elif effect.pulse:
            self.screen_effects.start_pulse(effect.pulse, effect.pulse.opacity * opacity)
        else:
            if self._burst_queue.has_attached_bursts:
                # Attached particles are drawn in the order in which their effects were played.
                self._burst_queue.emit_particles(self.time)
            sprite_id = self._resources.sprite_tables.sprite_ids["fx_bar"]
            self.attached_particles.emit_records(
                *build_link_particles(
                    effect.strands,
                    params | {"opacity": opacity},
                    signal,
                    rows,
                    sprite_id,
                    self.time,
                    self._rng,
                )
            )

    def _build_sources(self, compiled: CompiledEffect, signal: Signal, rows: Rows, battle: Battle) -> Array:
        """Return the source matrix of `BurstQueue.add_burst`, with one column for each of `rows`."""
        binding, sources = compiled.binding, np.zeros((SOURCE_FIELD_COUNT, len(rows)))
        sources[0], sources[1] = signal.x[rows], select_rows(signal.y, rows)
        sources[2], sources[4] = select_rows(signal.scale, rows), select_rows(signal.colour, rows)
        if binding.align != "none":
            sources[3] = select_rows(signal.angle, rows)
        if compiled.effect.placement == "socket":
            sources[5] = select_rows(signal.body, rows)
        if binding.socket:
            body_ids = _get_body_ids(signal, rows)
            offsets = self._compute_socket_offsets(battle, body_ids, binding.socket)
            if compiled.effect.placement == "world":
                positions = get_body_positions(battle, body_ids, sources[0] + 1j * sources[1], 1) + offsets
                sources[0], sources[1] = positions.real, positions.imag
            else:
                sources[6], sources[7] = offsets.real, offsets.imag
        return sources

    def _queue_bursts(self, compiled: CompiledEffect, sources: Array, opacity: float) -> None:
        source_count = sources.shape[1]
        attenuation = self._update_attenuation(compiled.effect, source_count)
        for burst in compiled.bursts:
            samples = self._rng.random((4, source_count * burst.particles_per_source))
            if burst.layer is not ParticleLayer.GROUND or self._resources.quality_preset.has_decoration:
                self._burst_queue.add_burst(
                    burst, sources, samples, burst.opacity * opacity * attenuation**burst.attenuation_exponent
                )
        if not self._is_batching:
            self._burst_queue.emit_particles(self.time)

    def _get_opacity_multiplier(self, effect: Effect, signal: Signal) -> float:
        """Return the opacity multiplier that the player's settings apply to `effect`."""
        settings = self._resources.settings
        if effect.wash:
            return REDUCED_FLASH_MULTIPLIER if settings.reduced_flashing else 1
        return settings.shot_opacity if signal.name in HERO_SHOT_SIGNALS and not effect.pulse else 1

    def _update_attenuation(self, effect: Effect, count: int) -> float:
        """Record `count` plays of `effect` and return the opacity multiplier for its large particles.

        Frequent effects are attenuated, so that they do not obscure the battle.
        """
        play_count, last_play_time = self._recent_play_counts.get(effect.id, (0.0, 0.0))
        play_count = play_count * exp((last_play_time - self.time) / PLAY_COUNT_DECAY_SECONDS) + count
        self._recent_play_counts[effect.id] = play_count, self.time
        return min(sqrt(ATTENUATION_THRESHOLD / play_count), 1)

    def _try_start_cooldown(self, name: str, subject: str, cooldown_seconds: float) -> bool:
        if self.time < self._last_play_times.get((name, subject), -cooldown_seconds) + cooldown_seconds:
            return False
        self._last_play_times[name, subject] = self.time
        return True

    def _queue_sound(self, sound: str, signal: Signal, camera: Camera) -> None:
        """Queue `sound` at the position in `signal` that is nearest to the camera."""
        if not self._try_start_cooldown("sound", sound, SOUND_COOLDOWN_SECONDS):
            return
        if isinstance(signal.body, int) and signal.body == HERO_BODY_ID:
            self.pending_sounds.append(Play(sound))
            return
        rows = _list_rows(signal)
        dx, dy = signal.x[rows] - camera.x, np.full(len(rows), select_rows(signal.y, rows) - camera.y)
        nearest = (dx * dx + dy * dy).argmin()
        self.pending_sounds.append(Play(sound, (dx.item(nearest), dy.item(nearest))))

    def _sample_rows(self, effect: Effect, signal: Signal, rows: Array) -> Array:
        """Return a random sample of `rows` within the effect's per-tick limit.

        Larger scales have priority, so that a small enemy's death cannot displace a boss's.
        """
        max_count = max(round(effect.max_per_tick * self._resources.quality_preset.particle_multiplier), 1)
        if len(rows) <= max_count:
            return rows
        if isinstance(signal.scale, np.ndarray):
            priorities = self._rng.random(len(rows)) + signal.scale[rows]
        else:
            rows = rows[:: len(rows) // max(MIN_THINNED_ROWS, max_count) or 1]
            priorities = self._rng.random(len(rows))
        return rows[priorities.argpartition(-max_count)[-max_count:]]

    def _compute_socket_offsets(self, battle: Battle, body_ids: Array, name: str) -> Array:
        """Return the offset of the socket `name` from the centre of each body."""
        catalog, (sprite, size) = self._resources.catalog, self._hero_appearance
        x, y = catalog.get_socket(sprite, name)
        offsets = np.full(
            len(body_ids), complex(x if battle.player.hero.facing_x >= 0 else -x, y) * size - 1j * HERO_LIFT
        )
        indices, rows = find_enemy_rows(battle, body_ids)
        for index, row in zip(indices.tolist(), rows.tolist(), strict=True):
            enemy = catalog.enemies.records[battle.enemies.kind[row]]
            x, y = catalog.get_socket(enemy.sprite, name)
            facing_sign = -1 if battle.enemies.x[row] > battle.player.hero.x else 1
            offsets[index] = complex(x * facing_sign, y) * enemy.size - 1j * enemy.hover
        return offsets


def _list_rows(signal: Signal) -> Rows:
    return np.arange(len(signal.x)) if signal.mask is None else find_rows(signal.mask)


def _get_body_ids(signal: Signal, rows: Rows) -> Array:
    body = signal.body
    return body[rows] if isinstance(body, np.ndarray) else np.array([body] * len(rows), np.int64)

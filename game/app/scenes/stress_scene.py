"""Draws a stress scene, one tick per frame. Keys change its counts, quality and scene."""

from math import ceil
from time import perf_counter

import numpy as np

from game.app.scenes.timed_scene import TimedScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import AppContext
from game.content.records.settings import Quality
from game.core.clock import TICK_SECONDS
from game.gfx.camera import Camera
from game.lab.profiling.load import MAX_BULLET_COUNT, MAX_ENEMY_COUNT, Load
from game.lab.stress import StressSimulation
from game.lab.timing import WARM_UP_TICKS, Measurement, record_tick
from game.ui.panels.stress_controls import ControlRow
from game.ui.toolkit import theme
from game.view.battle_view import DEFAULT_BINDING, DEFAULT_PARTICLE_CAPACITY, BattleView
from game.view.resources.signals import Signal

ZOOM_STEP, MAX_ZOOM = 1.5, 100
INTERACTIVE_VIEW_HEIGHT = 1500
MIN_LIFETIME_FRACTION = 0.8
"""A fraction of a burst's `life_sec`. Emitting at this rate keeps the ring buffer full of live particles."""
BULLET_KEYS, ENEMY_KEYS, SCENE_KEY = ("1", "2"), ("3", "4"), "Tab"
"""Of each pair, the first key halves the count and the second doubles it."""


class StressScene(TimedScene):
    def __init__(
        self,
        app_context: AppContext,
        measurement: Measurement,
        quality: Quality,
        scene_id: str,
        load: Load,
        timed_tick_count: int | None,
    ) -> None:
        """If `timed_tick_count` is None, the scene runs until the user ends it."""
        super().__init__(app_context, measurement, quality)
        self._timed_tick_count, self._is_quit_requested = timed_tick_count, False
        self._start_simulation(scene_id, load)
        # A timed run shows the whole arena, so that nothing is culled. An interactive run starts zoomed in.
        self._zoom = (
            max(self.simulation.battle.height / INTERACTIVE_VIEW_HEIGHT, 1)
            if timed_tick_count is None
            else 1.0
        )
        app_context.ui_host.overlay.is_visible = True

    def _start_simulation(self, scene_id: str, load: Load) -> None:
        resources = self.app_context.resources
        self.load, self.simulation = load, StressSimulation(resources.catalog, scene_id, *load)
        self._view = BattleView(
            resources,
            build_battle_theme(resources.catalog),
            self.simulation.particle_count or DEFAULT_PARTICLE_CAPACITY,
        )
        self._rng = np.random.default_rng(0)
        self._restart_measurement()

    @property
    def _is_warming_up(self) -> bool:
        return self.simulation.battle.tick < WARM_UP_TICKS

    @property
    def _has_ended(self) -> bool:
        tick_count = self._timed_tick_count
        return self._is_quit_requested or (
            tick_count is not None
            and not self._is_warming_up
            and (
                self.simulation.battle.tick >= WARM_UP_TICKS + tick_count
                or self._measurement.has_missed_budget(tick_count)
            )
        )

    def _advance_frame(self, seconds: float) -> None:
        self._tick_and_draw()
        ui_host = self.app_context.ui_host
        ui = ui_host.begin_frame(seconds)
        ui.free_rect = ui.screen.inset_by(theme.MARGIN)
        ui_host.stress_controls = self._list_controls()
        ui_host.end_frame(seconds)
        zoom_steps = ui.is_action_pressed("up") - ui.is_action_pressed("down")
        self._zoom = min(max(self._zoom * ZOOM_STEP**zoom_steps, 1), MAX_ZOOM)
        self._is_quit_requested |= ui.is_action_pressed("back")
        self._handle_key(ui.input.input_name)

    def _tick_and_draw(self) -> None:
        device, battle, view = self.app_context.device, self.simulation.battle, self._view
        profiler = device.profiler
        profiler.begin_phase("tick")
        events = self.simulation.run_tick()
        profiler.begin_phase("view")
        record_tick(profiler.frame, battle, events)
        scale = self._zoom * min(device.size) / battle.height
        camera = Camera(battle.player.hero.x, battle.player.hero.y, scale, self.app_context.ui_host.viewport)
        view.handle_events(events, battle, camera)
        view.effect_player.pending_sounds.clear()
        view.advance_time(TICK_SECONDS)
        if effect_id := self.simulation.scene.particles:
            start_time = perf_counter()
            self._emit_particles(effect_id)
            profiler.frame.counters["particle_ms"] = 1e3 * (perf_counter() - start_time)
        profiler.frame.counters["particles"] = len(view.effect_player.air_particles)
        view.draw_post_processed(battle, camera, 1)
        profiler.begin_phase("hud")

    def _list_controls(self) -> tuple[ControlRow, ...]:
        return (
            ControlRow((SCENE_KEY,), "STRESS_SCENE", self.simulation.scene.id),
            ControlRow(BULLET_KEYS, "STRESS_BULLETS", f"{self.load.bullet_count:,}"),
            ControlRow(ENEMY_KEYS, "STRESS_ENEMIES", f"{self.load.enemy_count:,}"),
            ControlRow(("Down", "Up"), "STRESS_ZOOM", f"{self._zoom:.1f}"),
            *self._list_common_controls(),
        )

    def _handle_key(self, key_name: str | None) -> None:
        """Apply `key_name`. Any change restarts the scene, so that the report describes one configuration."""
        scenes, scene_id = self.app_context.resources.catalog.scenes, self.simulation.scene.id
        bullet_count, enemy_count = self.load
        if key_name in BULLET_KEYS:
            bullet_count = _scale_count(bullet_count, key_name == BULLET_KEYS[1], MAX_BULLET_COUNT)
        elif key_name in ENEMY_KEYS:
            enemy_count = _scale_count(enemy_count, key_name == ENEMY_KEYS[1], MAX_ENEMY_COUNT)
        elif key_name == SCENE_KEY:
            scene_id = scenes.records[(scenes.index(scene_id) + 1) % len(scenes)].id
        elif not self._handle_common_key(key_name):
            return
        self._start_simulation(scene_id, Load(bullet_count, enemy_count))

    def _emit_particles(self, effect_id: str) -> None:
        stress, effect_player = self.simulation, self._view.effect_player
        effect = stress.catalog.effects[effect_id]
        particle_ticks = (
            sum(burst.count * burst.life_sec for burst in effect.bursts)
            * MIN_LIFETIME_FRACTION
            / TICK_SECONDS
        )
        count = ceil(
            stress.particle_count / particle_ticks * (1 if stress.battle.tick > 1 else 1 / TICK_SECONDS)
        )
        x, y = self._rng.random((2, count)) * stress.battle.width
        effect_player.play_effect(
            effect, DEFAULT_BINDING, Signal("cast", "", x, y, scale=stress.battle.width / 3000), stress.battle
        )
        effect_player.air_particles.upload_pending()


def _scale_count(count: int, is_doubled: bool, max_count: int) -> int:
    return min(max(count * 2 if is_doubled else count // 2, 1), max_count)

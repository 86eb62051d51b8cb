"""Runs one measurement of a stress scene or a real wave: undrawn, offscreen or in a window."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Literal

from game.campaign.builds.codes import encode_build
from game.campaign.game import RunConfig
from game.content.catalog import Catalog
from game.content.records.settings import Quality
from game.core.clock import TICK_SECONDS
from game.core.parallel import get_thread_count
from game.lab.profiling.environment import describe_environment
from game.lab.profiling.load import Load
from game.lab.stress import StressSimulation
from game.lab.timing import DEFAULT_TICKS, Measurement, Report, time_ticks
lazy from game.app.platform import gc_control
lazy from game.app.platform.controls import Controls
lazy from game.app.platform.offscreen import OffscreenTarget
lazy from game.app.scenes.stress_scene import StressScene
lazy from game.app.scenes.timed_scene import TimedScene
lazy from game.app.services.context import AppContext, create_app_context
lazy from game.app.timed_wave import TimedWaveScene
lazy from game.app.window import GameWindow, run_in_window
lazy from game.gfx.device import Device
lazy from game.lab.profiling.waves import record_wave, start_invulnerable_wave


@dataclass
class StressRunner:
    catalog: Catalog
    target: Literal["none", "offscreen", "window"]
    size: tuple[int, int]
    quality: Quality
    tick_count: int | None = None
    """None selects the default: a whole wave, a window that runs on, or `DEFAULT_TICKS`."""
    mods: Sequence[Path] = ()
    language: str = "en"

    def time_scene(self, scene_id: str, load: Load, measurement: Measurement) -> Report:
        tick_count = self.tick_count or DEFAULT_TICKS
        render_report: Report = {}
        if self.target == "none":
            time_ticks(StressSimulation(self.catalog, scene_id, *load), tick_count, measurement)
        else:
            timed_tick_count = self.tick_count if self.target == "window" else tick_count
            scene, render_report = self._run_drawn(
                lambda app_context: StressScene(
                    app_context, measurement, self.quality, scene_id, load, timed_tick_count
                )
            )
            scene_id, load = scene.simulation.scene.id, scene.load
        return _build_report({"scene": scene_id, "counts": list(load)}, render_report, measurement)

    def time_wave(self, config: RunConfig, measurement: Measurement) -> Report:
        """Time `config.wave` with `config.build`. The bot plays it once beforehand, to record its input."""
        assert config.build
        setup = {"scene": "wave", "wave": config.wave, "build": encode_build(config.build)}
        setup |= {"difficulty": config.difficulty, "seed": config.seed}

        def create_scene(app_context: AppContext) -> TimedWaveScene:
            recording = record_wave(start_invulnerable_wave(self.catalog, config))
            return TimedWaveScene(
                app_context,
                measurement,
                self.quality,
                start_invulnerable_wave(self.catalog, config),
                recording.commands,
                recording.select_timed_ticks(self.tick_count),
                is_interactive=self.target == "window",
            )

        if self.target != "none":
            return _build_report(setup, self._run_drawn(create_scene)[1], measurement)
        recording = record_wave(start_invulnerable_wave(self.catalog, config))
        for tick_index in recording.select_timed_ticks(self.tick_count):
            measurement.add_frame(recording.tick_profiles[tick_index])
        return _build_report(setup, {}, measurement)

    @cached_property
    def _offscreen(self) -> OffscreenTarget:
        offscreen = OffscreenTarget(self.size)
        # The offscreen clock is simulated, but the frame budgets must apply as they do in a window.
        offscreen.device.clock = perf_counter
        return offscreen

    def _run_drawn[S: TimedScene](self, create_scene: Callable[[AppContext], S]) -> tuple[S, Report]:
        """Run a scene until it finishes, and return it with a description of how it was drawn."""
        render_report: Report = {}

        def create_app(device: Device, window: GameWindow | None = None) -> S:
            render_report["renderer"] = device.renderer_name
            render_report["opengl"] = device.context.info["GL_VERSION"]
            controls = window.controls if window else Controls()
            return create_scene(create_app_context(device, self.catalog, controls, self.mods, self.language))

        if self.target == "window":
            scene = run_in_window(self.catalog.text("GAME_TITLE"), self.size, create_app, min_frame_seconds=0)
        else:
            self._run_offscreen(scene := create_app(self._offscreen.device))
        app_context = scene.app_context
        return scene, render_report | {
            "size": "{}x{}".format(*app_context.device.size),
            "quality": app_context.resources.quality_level,
        }

    def _run_offscreen(self, scene: TimedScene) -> None:
        gc.collect()
        gc_control.freeze_loaded_objects()
        try:
            while not scene.is_finished:
                self._offscreen.begin_frame()
                scene.run_frame(TICK_SECONDS)
                scene.app_context.ui_host.update_adaptive_quality()
                self._offscreen.end_frame()
        finally:
            gc.unfreeze()


def _build_report(setup: Report, render_report: Report, measurement: Measurement) -> Report:
    environment = describe_environment()
    if render_report:
        environment |= {"renderer": render_report["renderer"], "opengl": render_report.pop("opengl")}
        render_report |= measurement.build_frame_report()
    return {
        **setup,
        "threads": get_thread_count(),
        **render_report,
        **measurement.build_tick_report(),
        "environment": environment,
    }

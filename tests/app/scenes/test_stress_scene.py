import pytest

from game.app.platform.controls import Controls
from game.app.scenes.stress_scene import StressScene
from game.app.services.context import create_app_context
from game.app.timed_wave import TimedWaveScene
from game.campaign.game import RunConfig
from game.content.loading.loader import load_catalog
from game.core import parallel
from game.gfx.profiler import MAX_FRAMES_IN_FLIGHT
from game.lab.profiling.load import Load
from game.lab.profiling.waves import start_invulnerable_wave
from game.lab.stress import STRESS_CONTENT
from game.lab.timing import Measurement
from game.sim.state.tick_context import TickInput

CATALOG = load_catalog([STRESS_CONTENT])


@pytest.fixture
def app_context(offscreen):
    offscreen.size = 128, 72
    return create_app_context(offscreen.device, CATALOG, Controls())


def run_frame(offscreen, scene, key_name=None):
    if key_name:
        scene.app_context.controls.handle_key(key_name, is_down=True)
        scene.app_context.controls.handle_key(key_name, is_down=False)
    offscreen.begin_frame()
    offscreen.device.discard_frame()
    scene.run_frame(1 / 60)


def test_keys_change_counts_scene_quality_and_threads(offscreen, app_context, monkeypatch):
    monkeypatch.setattr(parallel, "_thread_count", 2)
    scene = StressScene(app_context, Measurement(), "medium", "horde", Load(100, 20), None)
    for key_name in ("2", "2", "1", "3", "Tab", "Q", "6", None):
        run_frame(offscreen, scene, key_name)
    battle = scene.simulation.battle
    assert (len(battle.shots), len(battle.enemies), scene.simulation.scene.id) == (200, 10, "homing")
    assert (app_context.resources.quality_level, parallel.get_thread_count()) == ("high", 3)
    listed_values = [row.value_text for row in app_context.ui_host.stress_controls]
    assert {"homing", "200", "10", "3", "High"} <= set(listed_values)
    for _ in CATALOG.scenes:
        run_frame(offscreen, scene, "Tab")
    assert (scene.simulation.scene.id, scene.is_finished) == ("homing", False)
    run_frame(offscreen, scene, "Escape")
    for _ in range(MAX_FRAMES_IN_FLIGHT + 1):
        run_frame(offscreen, scene)
    assert scene.is_finished


def test_scene_measures_requested_ticks_and_overlay_shows_them(offscreen, app_context):
    measurement = Measurement()
    scene = StressScene(app_context, measurement, "low", "horde", Load(100, 20), 7)
    while not scene.is_finished:
        run_frame(offscreen, scene)
    assert len(measurement.statistics.tick_ms) == measurement.statistics.frame_count == 7
    figures = {figure.name: figure.value_text for figure in app_context.ui_host.overlay.readout.metrics}
    assert figures.items() >= {"Bullets": "100", "Enemies": "20", "Quality": "Low"}.items()


def test_wave_scene_times_selected_ticks_with_hud(offscreen, app_context):
    game = start_invulnerable_wave(CATALOG, RunConfig(1, build=CATALOG.get_preset_build("proc_machine")))
    measurement = Measurement()
    scene = TimedWaveScene(app_context, measurement, "low", game, [TickInput(1, 0)] * 40, range(30, 40))
    start_x = game.run.battle.player.hero.x
    while not scene.is_finished:
        run_frame(offscreen, scene)
    assert len(measurement.statistics.tick_ms) == 10
    assert game.run.battle.player.hero.x > start_x
    assert app_context.ui.free_rect, "the HUD sets it"

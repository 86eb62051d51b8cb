import numpy as np
import pytest

from game.app.platform.controls import Controls
from game.app.scenes.arena_scene import ArenaScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import create_app_context
from game.content.records.bindings import POSITIONS_BY_PLACEMENT, Binding
from game.content.records.settings import Settings
from game.gfx.camera import Camera
from game.view.resources.signals import NO_BODY_ID, Signal
from tests.support import TEST_CATALOG

WHITE = 0xFFFFFFFF


class ViewHarness:
    """Renders a `BattleHarness` at a scale of 1. Coordinates are relative to the hero's start position."""

    def __init__(self, offscreen, harness):
        self.offscreen, self.battle_harness = offscreen, harness
        self.app_context = create_app_context(offscreen.device, TEST_CATALOG, Controls())
        self.app_context.settings.apply_settings(Settings(quality="high"))
        self.scene = ArenaScene(
            self.app_context, harness.battle, build_battle_theme(self.app_context.resources.catalog)
        )
        self.effect_player = self.scene.view.effect_player
        self.camera = Camera(harness.CENTRE_PX, harness.CENTRE_PX, 1, (0, 0, 1280, 720))

    def render_frame(self, is_graded=False):
        self.offscreen.begin_frame()
        view = self.scene.view
        (view.draw_post_processed if is_graded else view.draw)(self.battle_harness.battle, self.camera, 1)
        return np.array(self.offscreen.device.capture_screenshot(), int)

    def render_region(self, x, y, half_size):
        """Render a frame and return the square region within `half_size` pixels of (`x`, `y`)."""
        return self.render_frame()[
            360 + y - half_size : 360 + y + half_size, 640 + x - half_size : 640 + x + half_size
        ]

    def play_effect(self, name, x, y, body=NO_BODY_ID, socket=None, **signal_fields):
        effect, origin = TEST_CATALOG.effects[name], self.battle_harness.CENTRE_PX
        binding = Binding(
            id="test", on="hit", position=POSITIONS_BY_PLACEMENT[effect.placement][0], socket=socket
        )
        signal = Signal("hit", "", np.array([origin + x]), origin + y, WHITE, body=body, **signal_fields)
        self.effect_player.play_effect(effect, binding, signal, self.battle_harness.battle)

    def measure_effect_bounds(self, is_graded=False):
        """Return the left, top, right and bottom of the pixels that active effects change, or None."""
        view = self.scene.view
        view.advance_time(0.05)
        self.effect_player.screen_effects.advance_time(0.05)
        effect_frame = self.render_frame(is_graded)
        baseline_scene = ArenaScene(
            self.app_context,
            self.battle_harness.battle,
            build_battle_theme(self.app_context.resources.catalog),
        )
        baseline_scene.view.advance_time(self.effect_player.time)
        self.scene, original_scene = baseline_scene, self.scene
        y, x = np.nonzero(abs(self.render_frame(is_graded) - effect_frame).max(axis=2) > 6)
        self.scene = original_scene
        return (x.min() - 640, y.min() - 360, x.max() - 640, y.max() - 360) if len(x) else None


@pytest.fixture
def view_harness(offscreen, harness):
    yield ViewHarness(offscreen, harness)
    offscreen.device.shaders.set_defines(())

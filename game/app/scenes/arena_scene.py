"""A full-window view of a battle, with a camera that tracks the hero."""

from collections.abc import Callable

from game.app.platform.timestep import FixedTimestep
from game.app.services.context import AppContext
from game.gfx.camera import Camera
from game.lab.timing import record_tick
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.view.battle_view import BattleTheme, BattleView
from game.view.camera_controller import CameraController
from game.view.resources.render_resources import RenderResources


class ArenaScene:
    def __init__(
        self,
        app_context: AppContext,
        battle: Battle,
        battle_theme: BattleTheme,
        resources: RenderResources | None = None,
    ) -> None:
        """Pass `resources` if `battle` uses a different catalog from `app_context`."""
        self.battle, self._resources = battle, resources or app_context.resources
        self.camera_controller = CameraController(battle, self._resources.catalog)
        self.view = BattleView(self._resources, battle_theme)
        self._app_context, self._timestep, self._screen_effects = (
            app_context,
            FixedTimestep(),
            self.view.effect_player.screen_effects,
        )
        self.interpolation_alpha = 1.0
        self.is_won = False
        app_context.resources.adaptive_quality.begin_wave()

    @property
    def camera(self) -> Camera:
        return self.camera_controller.build_camera(
            self.battle, self._app_context.ui_host.viewport, self._screen_effects.zoom
        )

    def update(self, seconds: float, run_tick: Callable[[], Events | None], speed: float = 1) -> None:
        """Call `run_tick` once for each tick due in `seconds`, stopping if it returns None."""
        battle_seconds = self._screen_effects.advance_time(seconds) * speed
        profiler = self._app_context.device.profiler
        for _ in range(self._timestep.consume_ticks(battle_seconds)):
            profiler.begin_phase("tick")
            events = run_tick()
            profiler.begin_phase("view")
            if events is None:
                break
            self.view.handle_events(events, self.battle, self.camera)
            if profiler.is_enabled:
                record_tick(profiler.frame, self.battle, events)
        self.interpolation_alpha = self._timestep.interpolation_alpha
        self._update_presentation(seconds, battle_seconds)
        profiler.begin_phase("hud")

    def update_effects_only(self, seconds: float) -> None:
        """Advance the effects and the camera without ticking the battle."""
        self.interpolation_alpha = 1.0
        self._update_presentation(seconds, self._screen_effects.advance_time(seconds))

    def emit_hero_signal(self, signal_name: str) -> None:
        """Emit the run-level signal `signal_name` at the hero's position."""
        signal = self._resources.signal_translator.build_hero_signal(self.battle, signal_name)
        self.view.effect_player.handle_signal(signal, self.battle, self.camera)

    def compute_hero_offset(self, screen_point: tuple[float, float]) -> tuple[float, float]:
        """Return the world-space offset from the hero to `screen_point`."""
        x, y = self.camera.screen_to_world(*screen_point)
        return x - self.battle.player.hero.x, y - self.battle.player.hero.y

    def draw(self) -> None:
        profiler = self._app_context.device.profiler
        profiler.begin_phase("view")
        self.view.draw_post_processed(self.battle, self.camera, self.interpolation_alpha)
        profiler.frame.counters["particles"] = len(self.view.effect_player.air_particles)
        profiler.begin_phase("hud")
        profiler.begin_pass("hud")
        self._app_context.ui_host.activate_camera()

    def _update_presentation(self, seconds: float, battle_seconds: float) -> None:
        screen_effects, effect_player, app_context = (
            self._screen_effects,
            self.view.effect_player,
            self._app_context,
        )
        self.view.advance_time(battle_seconds)
        self.camera_controller.add_shake(screen_effects.shake)
        self.camera_controller.update(self.battle, self.interpolation_alpha, seconds)
        app_context.controls.rumble_strength = max(
            app_context.controls.rumble_strength, screen_effects.rumble
        )
        app_context.audio.commands += effect_player.pending_sounds
        screen_effects.look_id, screen_effects.shake, screen_effects.rumble, effect_player.pending_sounds = (
            self._select_look(),
            0,
            0,
            [],
        )

    def _select_look(self) -> str:
        hero = self.battle.player.hero
        if hero.health <= 0 or self.is_won:
            return "victory" if self.is_won else "death"
        return "underwater" if hero.is_swimming else "boss" if self.battle.ring else "default"

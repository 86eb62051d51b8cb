"""The shop scene, with a live firing range preview."""

from game.app.platform.timestep import FixedTimestep
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import AppContext
from game.campaign.game import Game
from game.gfx.camera import Camera
from game.gfx.canvas_cache import CanvasCache
from game.lab.sandbox.firing_range import VIEW_CENTRE, VIEW_WIDTH, FiringRange
from game.ui.requests import Request
from game.ui.shop.screen import ShopScreen
from game.ui.toolkit import theme
from game.view.battle_view import BattleView


class ShopScene:
    def __init__(self, app_context: AppContext, game: Game, screen: ShopScreen | None = None) -> None:
        self.screen = screen or ShopScreen(game)
        self._app_context, self._run = app_context, game.run
        self._battle_theme = build_battle_theme(app_context.resources.catalog, game.run.hero, game.run.wave)
        self._view = BattleView(app_context.resources, self._battle_theme)
        self._timestep, self._panel_cache = FixedTimestep(), CanvasCache(app_context.device)
        self._firing_range: FiringRange | None = None

    def handle_run_change(self) -> None:
        self.screen.handle_run_change()
        if (
            battle_theme := build_battle_theme(
                self._app_context.resources.catalog, self._run.hero, self._run.wave
            )
        ) != self._battle_theme:
            self._battle_theme, self._view = (
                battle_theme,
                BattleView(self._app_context.resources, battle_theme),
            )

    def run_frame(self, seconds: float) -> Request:
        app_context = self._app_context
        request = self.screen.draw(app_context.ui)
        self._panel_cache.flush(app_context.ui.canvas, app_context.ui_host.camera, theme.BACKGROUND_FILL)
        # These quads are flushed at the end of the frame, so they are drawn over the firing range.
        self.screen.draw_foreground(app_context.ui)
        viewport = app_context.ui_host.convert_to_pixels(self.screen.range_viewport)
        camera = Camera(*VIEW_CENTRE, viewport[2] / VIEW_WIDTH, viewport)
        self._render_firing_range(seconds, camera)
        self.screen.advance_search(app_context.device.clock)
        app_context.ui_host.activate_camera()
        return request

    def _render_firing_range(self, seconds: float, camera: Camera) -> None:
        loadout, dps = self.screen.range_preview
        if self._firing_range is None or self._firing_range.loadout != loadout:
            self._firing_range = FiringRange(self._app_context.resources.catalog, loadout, dps)
        for _ in range(self._timestep.consume_ticks(seconds)):
            self._view.handle_events(self._firing_range.advance_tick(), self._firing_range.battle, camera)
        self._view.advance_time(seconds)
        # Mute the firing range, which would mask the shop's sounds.
        self._view.effect_player.pending_sounds.clear()
        self._view.draw(self._firing_range.battle, camera, self._timestep.interpolation_alpha)

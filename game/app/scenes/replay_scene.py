"""The replay scene: plays the recorded battles in sequence above the transport bar."""

from pathlib import Path

from game.app.scenes.arena_scene import ArenaScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import AppContext
from game.campaign.game import Game
from game.campaign.state import BATTLE_PHASES
from game.content.catalog import Catalog
from game.core.errors import UserError
from game.lab.replay.playback import ReplayPlayback, is_playable_exactly
from game.lab.replay.recorded_waves import list_recorded_waves
from game.lab.replay.replay_file import open_replay_file
from game.sim.state.events import Events
from game.ui.hud.screen import Hud
from game.ui.lab.transport import HEIGHT, PlaybackControls
from game.ui.lab.wave_list import WaveListScreen
from game.ui.requests import Request
from game.ui.screen_id import ScreenId
from game.ui.toolkit import theme
from game.ui.toolkit.widgets import CENTRE, draw_label

SEEK_BUDGET_SECONDS, SEEK_STEP_COUNT = 0.03, 10


class ReplayScene:
    screen_id = ScreenId.REPLAY

    def __init__(self, app_context: AppContext, playback: ReplayPlayback) -> None:
        self.playback, self.transport = playback, PlaybackControls(playback, seek_target_tick=playback.tick)
        self._app_context, self._resources = (
            app_context,
            app_context.resources.copy_for_catalog(playback.game.catalog),
        )
        self._arena: ArenaScene | None = None
        self._hud = Hud()
        self._is_corrupt = self._has_reported_divergence = False

    @property
    def game(self) -> Game:
        return self.playback.game

    def update(self, seconds: float) -> None:
        try:
            self._update_playback(seconds)
        except UserError:
            self._is_corrupt = True

    def _update_playback(self, seconds: float) -> None:
        transport = self.transport
        self._app_context.controls.clear_pressed_actions()
        if transport.seek_target_tick is not None:
            self._seek_to_tick(transport.seek_target_tick)
        elif self._arena and self.playback.is_finished:
            self._arena.update_effects_only(seconds)
        elif not transport.is_paused:
            if self._arena and self._is_in_battle:
                self._arena.update(seconds, self._run_tick, transport.speed)
            if not self._is_in_battle and not self.playback.is_finished:
                # Skip the upgrade and shop phases, which take no ticks.
                self._seek_to_tick(self.playback.tick)
        if self.playback.divergence and not self._has_reported_divergence:
            self._has_reported_divergence = True
            self._app_context.ui_host.toasts.add(self._app_context.ui.text("REPLAY_DIVERGED"), "ui_alert")

    def sync_content(self) -> None:
        """Do nothing. A replay embeds its own content, so a reload does not affect it."""

    def draw_backdrop(self) -> None:
        if self._arena:
            self._arena.draw()
        else:
            self._app_context.device.clear(theme.BACKGROUND_FILL)

    def run_frame(self, seconds: float) -> Request:
        ui, screen_rect = self._app_context.ui, self._app_context.ui.screen
        if self._is_corrupt:
            self._app_context.ui_host.toasts.add(ui.text("REPLAY_UNREADABLE"), "ui_alert")
            return "to_title"
        self.draw_backdrop()
        bar_rect, ui.screen = screen_rect.cut_bottom(HEIGHT + 8)
        if self._arena and self.game.run.battle is self._arena.battle:
            previous_translator, ui.text = ui.text, self.game.catalog.text
            self._hud.draw(
                ui, self.game, self._arena.battle, self._arena.camera.visible_bounds, is_mouse_aim=False
            )
            ui.text = previous_translator
        ui.screen, is_seeking = screen_rect, self.transport.seek_target_tick is not None
        if is_seeking or self.playback.is_finished:
            status_text = ui.text("REPLAY_SEEKING" if is_seeking else "REPLAY_ENDED")
            draw_label(
                ui,
                screen_rect.align_child(900, 60, align_y=0.16),
                status_text,
                theme.add_outline(theme.TITLE_FONT),
                align=CENTRE,
            )
        return self.transport.draw(ui, bar_rect.cut_top(HEIGHT)[0].inset_by(theme.MARGIN, 0))

    @property
    def _is_in_battle(self) -> bool:
        run = self.game.run
        return run.phase in BATTLE_PHASES and self._arena is not None and run.battle is self._arena.battle

    def _run_tick(self) -> Events | None:
        if not self._is_in_battle or self.playback.is_finished or not self._arena:
            return None
        events = self.playback.step()
        self._hud.handle_events(events, self._arena.battle)
        return events

    def _seek_to_tick(self, tick: int) -> None:
        """Seek towards `tick`, spreading a long seek over frames to keep the window responsive."""
        deadline, self.transport.seek_target_tick = (
            self._app_context.device.clock() + SEEK_BUDGET_SECONDS,
            tick,
        )
        while not self.playback.seek(tick, SEEK_STEP_COUNT):
            if self._app_context.device.clock() > deadline:
                return
        run, self.transport.seek_target_tick = self.game.run, None
        if run.battle:
            if (catalog := self.game.catalog) is not self._resources.catalog:
                self._resources = self._app_context.resources.copy_for_catalog(catalog)
            battle_theme = build_battle_theme(catalog, run.hero, run.wave)
            self._arena = ArenaScene(self._app_context, run.battle, battle_theme, self._resources)
            self._hud = Hud()


def open_replay(path: Path, catalog: Catalog) -> ReplayPlayback | WaveListScreen:
    """Return a playback, or the wave list if the replay was recorded under different rules.

    Raises `UserError` if the file cannot be loaded.
    """
    replay = open_replay_file(path)
    return (
        ReplayPlayback(replay, catalog)
        if is_playable_exactly(replay)
        else WaveListScreen(catalog, list_recorded_waves(replay))
    )

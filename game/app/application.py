"""The top-level frame loop: the title screen, the active scene and the menu stack."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from game.app.menus import MENU_FACTORIES
from game.app.scenes.lab_scene import LabScene
from game.app.scenes.replay_scene import ReplayScene, open_replay
from game.app.scenes.run_scene import RunScene
from game.app.services.autosave import Autosaver
from game.app.services.context import AppContext
from game.app.services.soundtrack import build_soundtrack_commands
from game.app.snapshot_export import Scene, write_snapshots
from game.campaign.builds.builds import extract_build
from game.campaign.builds.codes import encode_build
from game.campaign.commands import Command
from game.campaign.game import Game, RunConfig
from game.campaign.persistence.archive import NewerVersionError
from game.campaign.persistence.snapshot_file import LoadedGame
from game.campaign.state import BATTLE_PHASES
from game.content.records.settings import Settings
from game.core.errors import UserError
from game.gfx.shader_quad import TexturedQuad
from game.lab.bots.policies import BOTS
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recorded_waves import RecordedWave
from game.lab.replay.recording import ReplayRecorder
from game.lab.sandbox.room import LabRoom
from game.storage.save_directory import get_user_data_directory
from game.storage.user_data import UserDataStore
from game.ui.lab.wave_list import WaveListScreen
from game.ui.requests import Request, WatchReplay
from game.ui.screen_id import ScreenId
from game.ui.screens.records import RecordsScreen
from game.ui.screens.screen import Screen
from game.ui.toolkit import theme
from game.ui.toolkit.widgets import draw_fade_in

StartTarget = Game | LoadedGame | LabRoom | ReplayPlayback | WaveListScreen
FADE_IN_SCREENS = None, ScreenId.SHOP, ScreenId.LAB, ScreenId.WORKBENCH, ScreenId.REPLAY
"""A transition to or from one of these screens fades in, except via the pause or settings menu."""


def generate_seed() -> int:
    return secrets.randbelow(1_000_000)


class Application:
    def __init__(
        self,
        app_context: AppContext,
        setup: RunConfig,
        bot_name: str | None = None,
        user_data: UserDataStore | None = None,
        system_language: str = "en",
    ) -> None:
        self.app_context, self.user_data = (
            app_context,
            user_data or UserDataStore(None, app_context.resources.catalog),
        )
        self.scene: Scene | None = None
        self.menu_stack: list[ScreenId] = []
        self.is_finished = False
        self.setup, self._bot_name, self._system_language = setup, bot_name, system_language
        self._is_persistent = False
        """True if the run is saved. Bot runs and runs started from the command line are not."""
        self._backdrop = TexturedQuad(app_context.device, "title", ("picture.vert", "backdrop.frag"))
        self._active_menu: Screen | None = None
        self._suspended_records: RecordsScreen | None = None
        self.wave_list: WaveListScreen | None = None
        """Remains open while one of its waves is played."""
        self._last_lab_room: LabRoom | None = None
        """The lab state from the last time the lab was closed."""
        self._autosaver = Autosaver(self.user_data, app_context)
        self._displayed_screen: ScreenId | None = None
        self._should_fade_in = True
        app_context.settings.apply_settings(self.user_data.settings)

    @property
    def screen_id(self) -> ScreenId:
        return (
            self.menu_stack[-1] if self.menu_stack else self.scene.screen_id if self.scene else ScreenId.TITLE
        )

    @property
    def run_scene(self) -> RunScene | None:
        return self.scene if isinstance(self.scene, RunScene) else None

    def open_scene(
        self, target: StartTarget, *, is_persistent: bool = False, is_paused: bool = False
    ) -> None:
        """Replace the current scene with `target`. `is_persistent` applies only to runs."""
        match target:
            case Game():
                self._open_run_scene(ReplayRecorder(target), is_persistent=is_persistent, is_paused=is_paused)
            case LoadedGame(game, notices):
                self.open_scene(game, is_paused=is_paused)
                self.app_context.ui_host.show_notices(notices)
            case WaveListScreen():
                self.scene, self.menu_stack, self.wave_list = None, [ScreenId.REPLAY_WAVES], target
            case LabRoom():
                self.scene, self.menu_stack = LabScene(self.app_context, target), []
            case ReplayPlayback():
                self.scene, self.menu_stack = ReplayScene(self.app_context, target), []

    def leave_scene(self) -> None:
        """Close the current scene. A persistent run is saved at its current tick."""
        self._autosaver.save_on_quit(self._persistent_recorder)
        self._last_lab_room = self.scene.room if isinstance(self.scene, LabScene) else self._last_lab_room
        self.scene, self.menu_stack = None, []
        if self.wave_list:
            self.menu_stack = [ScreenId.REPLAY_WAVES]
        elif self._suspended_records:
            self._active_menu, self._suspended_records = self._suspended_records, None
            self.menu_stack, self._displayed_screen = [ScreenId.RECORDS], ScreenId.RECORDS
            self.app_context.ui.reset_screen_state()

    @property
    def _persistent_recorder(self) -> ReplayRecorder | None:
        return self.run_scene.recorder if self.run_scene and self._is_persistent else None

    def run_frame(self, seconds: float) -> None:
        app_context, controls = self.app_context, self.app_context.controls
        if controls.has_lost_focus and self.screen_id == ScreenId.WAVE and not self._bot_name:
            self.menu_stack.append(ScreenId.PAUSE)
        controls.has_lost_focus = False
        if self.scene and not self.menu_stack:
            self.scene.update(seconds)
        else:
            controls.clear_pressed_actions()
        if self._displayed_screen != self.screen_id:
            transition_screens = {self._displayed_screen, self.screen_id}
            self._should_fade_in = not transition_screens.isdisjoint(
                FADE_IN_SCREENS
            ) and transition_screens.isdisjoint((ScreenId.PAUSE, ScreenId.SETTINGS))
            self._displayed_screen, self._active_menu = self.screen_id, None
            app_context.ui.reset_screen_state()
        ui = app_context.ui_host.begin_frame(seconds)
        self._sync_content()
        if self.scene and ui.is_action_pressed("snapshot"):
            self._export_snapshots(self.scene)
        request = (
            self.scene.run_frame(seconds) if self.scene and not self.menu_stack else self._run_menu_frame()
        )
        if self._should_fade_in:
            draw_fade_in(ui)
        if request is not None:
            self._handle_request(request)
        self._autosaver.poll_notifications(self._persistent_recorder, seconds)
        app_context.audio.queue_soundtrack(
            build_soundtrack_commands(
                self.scene.game if self.scene else None,
                is_paused=self.menu_stack[-1:] not in ([], [ScreenId.SETTINGS]),
            )
        )
        app_context.ui_host.end_frame(seconds)
        self.user_data.save_settings(app_context.settings.current)

    def _sync_content(self) -> None:
        if self.user_data.catalog is not self.app_context.resources.catalog:
            self.user_data.catalog, self._active_menu, self._last_lab_room = (
                self.app_context.resources.catalog,
                None,
                None,
            )
        if self.scene:
            self.scene.sync_content()

    def _run_menu_frame(self) -> Request:
        """Draw the top menu and, over it, the console of the current scene."""
        if not isinstance(self.scene, RunScene | LabScene):
            return self._draw_menu()
        self.scene.console.handle_input()
        request = self._draw_menu()
        self.scene.console.draw()
        return request

    def _draw_menu(self) -> Request:
        ui = self.app_context.ui
        if self.scene:
            self.scene.draw_backdrop()
        else:
            cover_scale = max(ui.screen.w / theme.REFERENCE_SIZE[0], ui.screen.h / theme.REFERENCE_SIZE[1])
            self._backdrop.draw(
                ui.screen.align_child(
                    theme.REFERENCE_SIZE[0] * cover_scale, theme.REFERENCE_SIZE[1] * cover_scale, 0.8, 0.6
                )
            )
        if self._active_menu is None:
            self._active_menu = MENU_FACTORIES[self.screen_id](self)
        return self._active_menu.draw(ui)

    def _handle_request(self, request: Request) -> None:
        match request:
            case RunConfig():
                self.setup = request
            case Settings():
                if request.language != self.app_context.settings.current.language:
                    self.app_context.settings.set_language(request.language or self._system_language)
                self.app_context.settings.apply_settings(request)
            case WatchReplay(replay):
                self._watch_replay(replay)
            case RecordedWave():
                self._open_from_replay(lambda: request.load(self.app_context.resources.catalog))
            case "back" if self.screen_id == ScreenId.REPLAY_WAVES:
                self.app_context.ui.sounds.append("back")
                self.wave_list = None
                self.leave_scene()
            case _ if isinstance(self.scene, RunScene | LabScene) and isinstance(request, Command):
                self.scene.apply(request)
            case ScreenId.LAB:
                self.open_scene(self._last_lab_room or LabRoom(self.app_context.resources.catalog))
            case "copy_code" if self.scene:
                self.app_context.controls.set_clipboard_text(encode_build(extract_build(self.scene.game.run)))
                self.app_context.ui_host.toasts.add(self.app_context.ui.text("TOAST_CODE_COPIED"), "core")
            case "begin":
                self._start_new_run()
            case "continue":
                self._resume_saved_run()
            case "back":
                self.app_context.ui.sounds.append("back")
                self.menu_stack.pop()
            case "give_up" if self.run_scene and self.run_scene.game.run.statistics.elapsed_ticks:
                self._autosaver.end_run(self._persistent_recorder)
                self.menu_stack, self._is_persistent = [ScreenId.GIVEN_UP], False
            case "give_up" | "end_run":
                self._end_run()
            case "to_title" | "quit":
                self.leave_scene()
                self.is_finished = request == "quit"
            case ScreenId() if request in MENU_FACTORIES:
                self.menu_stack.append(request)

    def _open_run_scene(
        self, recorder: ReplayRecorder, *, is_persistent: bool, is_paused: bool = False
    ) -> None:
        run = recorder.game.run
        bot = BOTS[self._bot_name](run.seed) if self._bot_name else None
        self.scene = RunScene(
            self.app_context,
            recorder,
            bot,
            lambda: self._autosaver.save_run(self._persistent_recorder),
            self.user_data.get_record_rank,
        )
        self.menu_stack = [ScreenId.PAUSE] if is_paused and run.phase in BATTLE_PHASES else []
        self._is_persistent = is_persistent and not bot

    def _start_new_run(self) -> None:
        """Start a run from `setup`. Only the first run uses the requested seed."""
        game, was_transient_run = (
            Game.start(self.app_context.resources.catalog, self.setup),
            self.run_scene and not self._is_persistent,
        )
        self.wave_list = self._suspended_records = None
        self._end_run()
        if was_transient_run and game.run.is_ranked and self.user_data.has_saved_run and not self._bot_name:
            # Starting would end the saved run, so open the hero screen, which warns about that.
            self.menu_stack.append(ScreenId.HEROES)
            return
        self.setup = replace(self.setup, seed=generate_seed())
        self._open_run_scene(ReplayRecorder(game), is_persistent=game.run.is_ranked)
        self._autosaver.begin_run(self._persistent_recorder)

    def _resume_saved_run(self) -> None:
        if recorder := self._autosaver.resume_run():
            self._open_run_scene(recorder, is_persistent=True, is_paused=True)
            self._autosaver.save_run(self._persistent_recorder)

    def _end_run(self) -> None:
        self._autosaver.end_run(self._persistent_recorder)
        self.scene, self.menu_stack = None, [ScreenId.REPLAY_WAVES] if self.wave_list else []

    def _watch_replay(self, replay_path: Path) -> None:
        records = self._active_menu if isinstance(self._active_menu, RecordsScreen) else None
        if self._open_from_replay(lambda: open_replay(replay_path, self.app_context.resources.catalog)):
            self._suspended_records = records

    def _open_from_replay(self, load_target: Callable[[], StartTarget]) -> bool:
        """Open the result of `load_target` and return True, or show an error toast and return False."""
        try:
            self.open_scene(load_target(), is_paused=True)
        except UserError as error:
            message_key = (
                "REPLAY_NEWER_VERSION" if isinstance(error, NewerVersionError) else "REPLAY_UNREADABLE"
            )
            self.app_context.ui_host.toasts.add(self.app_context.ui.text(message_key), "ui_alert")
            return False
        return True

    def _export_snapshots(self, scene: Scene) -> None:
        toasts, translate = self.app_context.ui_host.toasts, self.app_context.ui.text
        try:
            toasts.add(
                translate("TOAST_SNAPSHOT", folder=write_snapshots(scene, get_user_data_directory())),
                "ui_star",
            )
        except UserError:
            toasts.add(translate("TOAST_NO_SNAPSHOT", folder=get_user_data_directory()), "ui_alert")

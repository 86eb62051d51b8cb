"""The lab scene: the room with its panels, or the workbench."""

from dataclasses import replace

from game.app.scenes.arena_scene import ArenaScene
from game.app.scenes.console import ConsoleOverlay
from game.app.scenes.input_mapping import read_tick_input
from game.app.scenes.shop_scene import ShopScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.command_sounds import get_sound_subject
from game.app.services.context import AppContext
from game.campaign.builds import codes
from game.campaign.builds.builds import extract_build, fit_build
from game.campaign.commands import ApplyBuild, Command, CommandRejectedError
from game.campaign.game import Game
from game.core.arrays import find_rows
from game.core.errors import UserError
from game.lab.sandbox.dummies import DUMMY_ENEMY_ID, DummyConfig
from game.lab.sandbox.room import LabRoom
from game.sim.state.events import Events
from game.sim.state.tick_context import TickInput
from game.ui.lab.room import LabRoomScreen
from game.ui.lab.workbench import Workbench
from game.ui.requests import Request
from game.ui.screen_id import ScreenId

SPEECH_BUBBLE_OFFSET = 64
"""The height above the dummy's centre, which clears most of its damage numbers."""


class LabScene:
    def __init__(self, app_context: AppContext, room: LabRoom) -> None:
        self.room, self._app_context = room, app_context
        self.workbench: ShopScene | None = None
        self.console = ConsoleOverlay(app_context, room, self._sync_with_room)
        self._room_screen = LabRoomScreen()
        self._arena, self._hero_id = self._create_arena_scene(), room.game.run.hero

    @property
    def game(self) -> Game:
        return self.room.game

    @property
    def screen_id(self) -> ScreenId:
        return ScreenId.WORKBENCH if self.workbench else ScreenId.LAB

    def update(self, seconds: float) -> None:
        if self.workbench:
            self._app_context.controls.clear_pressed_actions()
        else:
            self._arena.update(seconds, self._run_tick, self.console.speed_multiplier)

    def sync_content(self) -> None:
        if (catalog := self._app_context.resources.catalog) is self.game.catalog:
            return
        try:
            build = fit_build(catalog, extract_build(self.game.run, include_backpack=True))
        except UserError as error:
            self._app_context.ui_host.toasts.add(str(error), "ui_alert")
            build = None
        self.room = LabRoom(catalog, build, self.room.dummy_config)
        self.console.set_host(self.room)
        self.workbench = self.workbench and self._create_workbench_scene()
        self._sync_with_room()

    def draw_backdrop(self) -> None:
        self._arena.draw()

    def run_frame(self, seconds: float) -> Request:
        ui, controls = self._app_context.ui, self._app_context.controls
        self.console.handle_input()
        if self.workbench:
            request = self.workbench.run_frame(seconds)
        else:
            controls.is_mouse_aim_enabled ^= ui.is_action_pressed("aim")
            self.draw_backdrop()
            request = self._room_screen.draw(
                ui, self.room, self._compute_bubble_anchor(), controls.is_mouse_aim_enabled
            )
        self.console.draw()
        return self._handle_request(request)

    def open_workbench(self) -> None:
        self.workbench = self._create_workbench_scene()

    def apply(self, command: Command) -> None:
        ui = self._app_context.ui
        try:
            self.room.apply(command)
        except CommandRejectedError as error:
            ui.sounds.append("refused")
            if self.workbench:
                self.workbench.screen.show_rejection(ui, error.key)
            else:
                self._app_context.ui_host.toasts.add(ui.text(error.key), "ui_alert")
            return
        ui.sounds.append(get_sound_subject(command))
        self._sync_with_room()

    def _handle_request(self, request: Request) -> Request:
        """Handle a lab request and return None. Return any other `request` unchanged."""
        match request:
            case "bench":
                self.open_workbench()
            case "room":
                self.workbench, self._room_screen.has_keyboard_focus = None, False
            case "paste_code":
                self._paste_build_code()
            case "pause_ai":
                self.room.is_ai_paused ^= True
            case "reset":
                self.room.reset()
                self._sync_with_room()
            case DummyConfig():
                self.room.configure_dummies(**dict(request))
                self._sync_with_room()
            case _:
                return request
        return None

    def _paste_build_code(self) -> None:
        app_context = self._app_context
        try:
            build = codes.decode_build(
                app_context.resources.catalog, app_context.controls.get_clipboard_text()
            )
        except UserError as error:
            app_context.ui.sounds.append("refused")
            app_context.ui_host.toasts.add(str(error), "ui_alert")
        else:
            self.apply(ApplyBuild(codes.encode_build(build)))

    def _run_tick(self) -> Events:
        tick_input = read_tick_input(self._app_context.controls, self._arena)
        if self.console.is_open or self._room_screen.has_keyboard_focus:
            tick_input = TickInput()
        elif self._room_screen.has_mouse_focus:
            tick_input = replace(tick_input, presses=(), is_melee_held=False, aim=None)
        events = self.room.apply(tick_input)
        self._room_screen.ability_bar.handle_events(events, self.room.battle)
        return events

    def _sync_with_room(self) -> None:
        hero_id = self.game.run.hero
        if self._arena.battle is not self.room.battle or hero_id != self._hero_id:
            self._arena, self._hero_id = self._create_arena_scene(), hero_id
            self._room_screen.ability_bar.latest_events.clear()
        if self.workbench:
            self.workbench.handle_run_change()

    def _create_arena_scene(self) -> ArenaScene:
        return ArenaScene(
            self._app_context,
            self.room.battle,
            build_battle_theme(self._app_context.resources.catalog, self.game.run.hero),
        )

    def _create_workbench_scene(self) -> ShopScene:
        return ShopScene(self._app_context, self.game, Workbench(self.game))

    def _compute_bubble_anchor(self) -> tuple[float, float] | None:
        """Return the UI position of the speech bubble, or None if there is no dummy.

        It is anchored to the topmost dummy, so that it covers none of them.
        """
        enemies, camera, app_context = self.room.battle.enemies, self._arena.camera, self._app_context
        if not len(rows := find_rows(enemies.kind == self.game.catalog.enemies.index(DUMMY_ENEMY_ID))):
            return None
        row, zoom = rows[enemies.y.take(rows).argmin()], camera.scale / app_context.ui_host.scale
        x, y = float(enemies.x[row]) - camera.x, float(enemies.y[row]) - SPEECH_BUBBLE_OFFSET - camera.y
        return app_context.ui_host.screen_rect.cx + x * zoom, max(
            app_context.ui_host.screen_rect.cy + y * zoom, app_context.ui_host.screen_rect.h / 5
        )

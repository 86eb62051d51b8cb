"""The console overlay of a scene. It captures all keyboard input while it is open."""

from collections.abc import Callable

from game.app.services.context import AppContext
from game.lab.console.commands import ClipboardRequest, ConsoleHost, SpeedRequest
from game.lab.console.interpreter import Console
from game.ui.lab.console import ConsolePanel
from game.ui.toolkit.context import InputState


class ConsoleOverlay:
    """Call `handle_input` before the scene is drawn, and `draw` after."""

    def __init__(self, app_context: AppContext, host: ConsoleHost, on_change: Callable[[], None]) -> None:
        """`on_change` is called after each submitted line, since a command may modify the game of `host`."""
        self.is_open = False
        self.speed_multiplier = 1.0
        self.panel = ConsolePanel(Console(host))
        self._app_context, self._on_change = app_context, on_change

    def set_host(self, host: ConsoleHost) -> None:
        self.panel = ConsolePanel(Console(host, self.panel.console.history))

    def handle_input(self) -> None:
        ui, was_open = self._app_context.ui, self.is_open
        self.is_open ^= ui.is_action_pressed("console") or (was_open and ui.is_action_pressed("back"))
        if self.is_open:
            for ui_input in (ui.input, *self._app_context.controls.drain_text_input()):
                if line := self.panel.handle_input(ui_input):
                    self._submit_line(line)
        if self.is_open or was_open:
            ui.input, ui.is_text_input_active = InputState(), self.is_open
            self._app_context.controls.clear_pressed_actions()

    def draw(self) -> None:
        if self.is_open:
            self.panel.draw(self._app_context.ui)

    def _submit_line(self, line: str) -> None:
        match self.panel.console.submit_line(line):
            case SpeedRequest(factor):
                self.speed_multiplier = factor
            case ClipboardRequest(text):
                self._app_context.controls.set_clipboard_text(text)
        self._on_change()

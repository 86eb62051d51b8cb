"""Drives the application offscreen, through the same `Controls` that the window uses."""

from game.app.application import Application
from game.app.platform.controls import Controls
from game.app.services.context import create_app_context
from game.campaign.game import RunConfig
from tests.support import GAME_CATALOG


class AppDriver:
    """Runs frames of an `Application` and sends it input events.

    Frames run all drawing code but are rasterised only if `rasterises_every_frame` is set. A screenshot of a
    discarded frame renders one more frame with zero elapsed time.
    """

    rasterises_every_frame = False

    def __init__(self, offscreen, game=None, bot=None, user_data=None, mods=(), catalog=GAME_CATALOG):
        self.offscreen, self.controls = offscreen, Controls()
        self.app_context = create_app_context(
            offscreen.device, game.catalog if game else catalog, self.controls, mods
        )
        self.app = Application(self.app_context, RunConfig(1), bot, user_data)
        self.clipboard = ""
        self.controls.set_clipboard_text = lambda text: setattr(self, "clipboard", text)
        self.controls.get_clipboard_text = lambda: self.clipboard
        self.ui = self.app.app_context.ui
        if game:
            self.app.open_scene(game)
        self.run_frames()

    @property
    def run(self):
        return self.app.run_scene.game.run

    def run_frames(self, frame_count=2, seconds=1 / 60):
        for _ in range(frame_count):
            self.offscreen.begin_frame()
            if not self.rasterises_every_frame:
                self.offscreen.device.discard_frame()
                self.offscreen.device.capture_screenshot = self._take_screenshot
            self.app.run_frame(seconds)
        return self

    def _take_screenshot(self):
        device = self.offscreen.device
        if device.is_discarding:
            self.offscreen.begin_frame()
            self.app.run_frame(0)
        return type(device).capture_screenshot(device)

    def press_keys(self, *keys):
        for key in keys:
            self.controls.handle_key(key, is_down=True)
            self.controls.handle_key(key, is_down=False)
            self.run_frames()
        return self

    def type_text(self, line):
        """Send a key event and then a text event for each character of `line`."""
        for character in line:
            key_name = "Space" if character == " " else character.upper()
            self.controls.handle_key(key_name, is_down=True)
            self.controls.handle_text(character)
            self.controls.handle_key(key_name, is_down=False)
        return self.run_frames(2 * len(line))

    def submit_line(self, line):
        self.controls.handle_text(line)
        return self.run_frames(1).press_keys("Return")

    def move_pointer_to(self, control):
        rect, scale = self.ui.control_rects[control], self.app.app_context.ui_host.scale
        self.controls.move_pointer(rect.cx * scale, rect.cy * scale)

    def hover_control(self, control):
        self.move_pointer_to(control)
        return self.run_frames()

    def click_control(self, control):
        return self.drag_control(control, control)

    def drag_control(self, source, target):
        """Drag from `source` to `target` within one frame, as happens at a low frame rate."""
        self.move_pointer_to(source)
        self.controls.handle_click("pressed")
        self.move_pointer_to(target)
        self.controls.handle_click("released")
        return self.run_frames(4)

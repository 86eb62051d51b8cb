import shutil

import pytest
from slimgui import imgui

from game.app.platform.controls import Controls
from game.app.studio.sources.records import EDITABLE_KINDS
from game.app.studio.sources.unsaved_overrides import create_studio_context
from game.app.studio.studio import Studio
from game.audio.paths import MIX_FILE
from game.core.paths import DATA_DIRECTORY, SHADER_DIRECTORY


class StudioHarness:
    """Runs a `Studio` on temporary copies: a mod overrides every file that the studio can write."""

    def __init__(self, offscreen, catalog, directory):
        self.offscreen, self.mod_directory, self.mix_file = (
            offscreen,
            directory / "mod",
            directory / "mix.json",
        )
        shutil.copytree(SHADER_DIRECTORY, self.mod_directory / "shaders")
        shutil.copy(MIX_FILE, self.mix_file)
        for kind in EDITABLE_KINDS:
            shutil.copy(DATA_DIRECTORY / f"{kind}.json", self.mod_directory)
        self.app_context = create_studio_context(
            offscreen.device, catalog, Controls(), [self.mod_directory], self.mix_file
        )
        self.studio = Studio(self.app_context)
        self.studio.playback.wave = 1
        self.edit_buffer, self.panels = self.studio.edit_buffer, self.studio.panels

    def run_frames(self, frame_count=1, seconds=1 / 60):
        for _ in range(frame_count):
            self.offscreen.begin_frame()
            self.studio.run_frame(seconds)

    def open_tab(self, tab):
        self.studio.active_tab = tab
        self.run_frames(2)
        return self.panels[tab]

    def drag_mouse(self, start, end):
        for position, is_down in ((start, False), (start, True), (end, True), (end, False)):
            imgui.get_io().add_mouse_pos_event(position.real, position.imag)
            imgui.get_io().add_mouse_button_event(0, is_down)
            self.run_frames()

    def edit_file_externally(self, name, old_text, new_text):
        file = self.mod_directory / name
        assert old_text in file.read_text()
        file.write_text(file.read_text().replace(old_text, new_text, 1))
        return file


@pytest.fixture
def studio_harness(offscreen, catalog, tmp_path):
    device = offscreen.device
    shaders, atlas = device.shaders, device.atlas
    offscreen.size = 620, 350
    offscreen.begin_frame()
    harness = StudioHarness(offscreen, catalog, tmp_path)
    yield harness
    harness.studio.close()
    device.shaders, device.atlas = shaders, atlas

"""The studio's frame loop: the preview scene and the surrounding panels."""

from slimgui import imgui

from game.app.services.context import AppContext
from game.app.studio import bars, dialogs, widgets
from game.app.studio.panels.atlas import AtlasPanel
from game.app.studio.panels.buses import BusesPanel
from game.app.studio.panels.clips import ClipsPanel
from game.app.studio.panels.effects import EffectsPanel
from game.app.studio.panels.panel import Panel
from game.app.studio.panels.shaders import ShadersPanel
from game.app.studio.scenes.battle import BattleScene
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.unsaved_overrides import StudioContext
from game.app.studio.style import apply_style
from game.gfx.imgui_renderer import ImguiRenderer
from game.ui.toolkit.layout import Rect

BAR_HEIGHT, SIDEBAR_WIDTH = 40, 400
MIN_LAYOUT_SIZE, MAX_LAYOUT_HEIGHT = (1240, 620), 860
"""Sizes in UI units. The panels scale down in a smaller window and up in a taller one."""
ZOOM_STEP = 1.2


class Studio:
    def __init__(self, app_context: StudioContext, tab: str = "shaders") -> None:
        self.app_context: AppContext = app_context
        self._imgui_context = imgui.create_context()
        imgui.set_current_context(self._imgui_context)
        apply_style()
        self._renderer = ImguiRenderer(app_context.device)
        self.edit_buffer, self.playback = EditBuffer(app_context), bars.PlaybackState()
        # Only high quality runs every shader.
        bars.set_quality(app_context, "high")
        battle_scene, effects_panel, clips_panel = (
            BattleScene(app_context),
            EffectsPanel(self.edit_buffer),
            ClipsPanel(self.edit_buffer),
        )
        self.panels: dict[str, Panel] = {
            "shaders": ShadersPanel(self.edit_buffer, battle_scene),
            "atlas": AtlasPanel(self.edit_buffer, (battle_scene, effects_panel.scene, clips_panel.scene)),
            "effects": effects_panel,
            "clips": clips_panel,
            "buses": BusesPanel(self.edit_buffer, battle_scene),
        }
        self.active_tab, self._notice_banner = tab, bars.NoticeBanner()
        self.is_finished = self._is_close_requested = False

    @property
    def scale(self) -> float:
        """Pixels per UI unit."""
        width, height = self.app_context.device.size
        return min(
            width / MIN_LAYOUT_SIZE[0], height / MIN_LAYOUT_SIZE[1], max(height / MAX_LAYOUT_HEIGHT, 1)
        )

    def request_close(self) -> None:
        self._is_close_requested = True

    def close(self) -> None:
        for panel in self.panels.values():
            panel.close()
        imgui.destroy_context(self._imgui_context)

    def run_frame(self, seconds: float) -> None:
        app_context, io, scale = self.app_context, imgui.get_io(), self.scale
        screen_rect = Rect(0, 0, app_context.device.size[0] / scale, app_context.device.size[1] / scale)
        io.display_size, io.display_framebuffer_scale = (screen_rect.w, screen_rect.h), (scale, scale)
        io.delta_time = max(seconds, 1e-4)
        imgui.new_frame()  # type: ignore[no-untyped-call]
        self._draw_toolbar(screen_rect)
        panel, available_height = self.panels[self.active_tab], screen_rect.h - BAR_HEIGHT
        top_rect = Rect(
            0, BAR_HEIGHT, screen_rect.w - SIDEBAR_WIDTH, round(panel.compute_top_height(available_height))
        )
        scene_rect, scene = Rect(0, top_rect.bottom, top_rect.w, available_height - top_rect.h), panel.scene
        scene.viewport = 0, 0, max(round(scene_rect.w * scale), 1), max(round(scene_rect.h * scale), 1)
        if scene.wave != self.playback.wave:
            scene.wave = self.playback.wave
            scene.restart_battle()
        scene.update(seconds, self.playback.speed)
        with widgets.open_window(
            "side",
            Rect(top_rect.w, BAR_HEIGHT, SIDEBAR_WIDTH, available_height),
            widgets.SCROLLING_WINDOW_FLAGS,
        ):
            panel.draw_sidebar()
        if top_rect.h:
            with widgets.open_window("top", top_rect):
                panel.draw_top_pane()
        self._draw_scene_overlay(panel, scene_rect)
        self._draw_dialogs()
        if not imgui.is_any_item_active():
            self.edit_buffer.end_undo_group()
        for tab_panel in self.panels.values():
            tab_panel.update()
        imgui.render()
        self._render_frame(panel, seconds)

    def _draw_toolbar(self, screen_rect: Rect) -> None:
        with widgets.open_window("tabs", Rect(0, 0, screen_rect.w - SIDEBAR_WIDTH, BAR_HEIGHT)):
            for name in self.panels:
                if widgets.draw_button(name.capitalize(), is_highlighted=name == self.active_tab):
                    self.active_tab = name
                imgui.same_line(spacing=4)
            imgui.same_line(spacing=20)
            bars.draw_scene_controls(self.app_context, self.playback)
        with widgets.open_window("saving", Rect(screen_rect.w - SIDEBAR_WIDTH, 0, SIDEBAR_WIDTH, BAR_HEIGHT)):
            bars.draw_save_controls(self.edit_buffer)

    def _draw_scene_overlay(self, panel: Panel, scene_rect: Rect) -> None:
        scene, io = panel.scene, imgui.get_io()
        with widgets.open_window(
            "scene", scene_rect, widgets.FIXED_WINDOW_FLAGS | imgui.WindowFlags.NO_BACKGROUND
        ):
            widgets.reserve_canvas("camera", complex(*imgui.get_content_region_avail()))
            if imgui.is_item_active():
                scene.pan_offset -= complex(*io.mouse_delta) * self.scale / scene.arena.camera.scale
            if imgui.is_item_hovered():
                scene.apply_zoom(ZOOM_STEP**io.mouse_wheel)
                if imgui.is_mouse_double_clicked(imgui.MouseButton.LEFT):
                    scene.zoom, scene.pan_offset = 1, 0j
            panel.draw_overlay(scene_rect)
            self._notice_banner.draw(self.edit_buffer)

    def _draw_dialogs(self) -> None:
        if dialogs.draw_conflict_dialog(self.edit_buffer) or not self._is_close_requested:
            return
        if (
            should_close := dialogs.draw_close_dialog(self.edit_buffer)
            if self.edit_buffer.unsaved_files
            else True
        ) is not None:
            self.is_finished, self._is_close_requested = should_close, False

    def _render_frame(self, panel: Panel, seconds: float) -> None:
        app_context, device = self.app_context, self.app_context.device
        # Reducing the device size confines rendering and post-processing to the bottom left, the scene's
        # area.
        full_size, device.size = device.size, (int(panel.scene.viewport[2]), int(panel.scene.viewport[3]))
        device.set_render_target(None)
        panel.scene.draw()
        device.size = full_size
        device.set_render_target(None)
        self._renderer.draw(imgui.get_draw_data())
        # Run a game UI frame for hot reload, reload errors, the performance overlay and audio.
        app_context.ui_host.begin_frame(seconds)
        app_context.ui_host.end_frame(seconds)
        app_context.ui.is_text_input_active = imgui.get_io().want_text_input

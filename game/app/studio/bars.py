"""The scene controls and save controls shared by all tabs."""

from dataclasses import dataclass
from typing import cast

from slimgui import imgui

from game.app.services.context import AppContext
from game.app.studio import widgets
from game.app.studio.sources.edit_buffer import EditBuffer, Notice
from game.app.studio.style import EDITED_COLOUR, ERROR_COLOUR, pack_colour
from game.campaign.waves.setup import get_region
from game.content.records.settings import Quality
from game.ui.toolkit import theme
from game.view.resources.quality import QUALITY_PRESETS

NOTICE_SECONDS = 4
SPEEDS_BY_LABEL = {"full speed": 1, "1/2 speed": 0.5, "1/4 speed": 0.25, "1/10 speed": 0.1}


@dataclass(slots=True)
class PlaybackState:
    wave: int = 7
    is_paused: bool = False
    speed_label: str = "full speed"

    @property
    def speed(self) -> float:
        return 0 if self.is_paused else SPEEDS_BY_LABEL[self.speed_label]


def draw_scene_controls(app_context: AppContext, playback: PlaybackState) -> None:
    catalog, is_typing = app_context.resources.catalog, imgui.get_io().want_text_input
    wave_labels = [f"Wave {n}, {get_region(catalog, n).id}" for n in range(1, len(catalog.waves) + 1)]
    selected_label = widgets.draw_combo_box(
        "wave", wave_labels[min(playback.wave, len(wave_labels)) - 1], wave_labels, 150
    )
    playback.wave = wave_labels.index(selected_label) + 1
    imgui.same_line()
    level = widgets.draw_combo_box(
        "quality",
        f"{app_context.resources.quality_level} quality",
        [f"{n} quality" for n in QUALITY_PRESETS],
        150,
    )
    set_quality(app_context, cast(Quality, level.split()[0]))
    imgui.same_line()
    playback.speed_label = widgets.draw_combo_box("pace", playback.speed_label, list(SPEEDS_BY_LABEL), 116)
    imgui.same_line()
    is_pressed = widgets.draw_button("Pause", "Space", is_highlighted=playback.is_paused)
    playback.is_paused ^= is_pressed or (not is_typing and imgui.is_key_pressed(imgui.Key.KEY_SPACE, False))


def set_quality(app_context: AppContext, level: Quality) -> None:
    if level != app_context.settings.current.quality:
        # Bypass `apply_settings`, which would also set the bus gains.
        app_context.resources.settings = app_context.settings.current.model_copy(update={"quality": level})


def draw_save_controls(edit_buffer: EditBuffer) -> None:
    unsaved_files, is_typing = edit_buffer.unsaved_files, imgui.get_io().want_text_input
    is_pressed = widgets.draw_button(
        "Save", "Ctrl+S", is_highlighted=bool(unsaved_files), is_enabled=bool(unsaved_files)
    )
    if is_pressed or (unsaved_files and _is_ctrl_chord_pressed(imgui.Key.KEY_S)):
        edit_buffer.save_edits()
    imgui.same_line()
    if widgets.draw_button("Undo", "Ctrl+Z", is_enabled=edit_buffer.can_undo) or (
        not is_typing and _is_ctrl_chord_pressed(imgui.Key.KEY_Z)
    ):
        edit_buffer.undo_edit()
    imgui.same_line()
    if widgets.draw_button("Revert", "Drop all unsaved changes.", is_enabled=bool(unsaved_files)):
        edit_buffer.revert_edits()
    imgui.same_line()
    if unsaved_files := edit_buffer.unsaved_files:
        imgui.text_colored(
            EDITED_COLOUR, f"Unsaved: {', '.join(source_file.file.name for source_file in unsaved_files)}"
        )
        widgets.draw_tooltip(
            "\n".join(f"{source_file.file}: {', '.join(source_file.edits)}" for source_file in unsaved_files)
        )
    else:
        imgui.text_disabled("All saved")


class NoticeBanner:
    """Shows the latest notice below the scene. An error stays until the next edit; others time out."""

    def __init__(self) -> None:
        self._current_notice, self._start_time = Notice(), 0.0

    def draw(self, edit_buffer: EditBuffer) -> None:
        if edit_buffer.notice is not self._current_notice:
            self._current_notice, self._start_time = edit_buffer.notice, imgui.get_time()
        text = edit_buffer.notice.text
        if not text or not (
            edit_buffer.notice.is_error or imgui.get_time() < self._start_time + NOTICE_SECONDS
        ):
            return
        draw_list, (left, top), (width, height) = (
            imgui.get_window_draw_list(),
            imgui.get_window_pos(),
            imgui.get_window_size(),
        )
        wrap_width = max(width - 40, 40)
        text_size = complex(*imgui.calc_text_size(text, wrap_width=wrap_width))
        top_left, padding = complex(left + 20, top + height - 16 - text_size.imag), 10 + 6j
        draw_list.add_rect_filled(
            widgets.to_xy(top_left - padding),
            widgets.to_xy(top_left + text_size + padding),
            pack_colour(theme.INSET_FILL, 0.92),
            6,
        )
        colour = pack_colour(ERROR_COLOUR if edit_buffer.notice.is_error else theme.POSITIVE_COLOUR)
        draw_list.add_text(
            imgui.get_font(), imgui.get_font_size(), widgets.to_xy(top_left), colour, text, wrap_width
        )


def _is_ctrl_chord_pressed(key: imgui.Key) -> bool:
    return imgui.is_key_chord_pressed(key | imgui.Key.MOD_CTRL)

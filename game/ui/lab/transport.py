"""The replay viewer's controls: a timeline with a marker per wave, and playback buttons."""

from dataclasses import dataclass
from math import pi

from game.core.clock import TICKS_PER_SECOND
from game.core.number_format import format_duration
from game.lab.replay.playback import ReplayPlayback
from game.ui.lab.compact_widgets import draw_button_row, draw_small_button, draw_stepper
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    draw_button_base,
    draw_highlight,
    draw_label,
    draw_panel,
    draw_progress_bar,
)

HEIGHT = 104
SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 16
SKIP_TICKS = 10 * TICKS_PER_SECOND
SEEK_STEP_TICKS = 5 * TICKS_PER_SECOND
PREVIOUS_WAVE_THRESHOLD_TICKS = 2 * TICKS_PER_SECOND
"""Within this many ticks of a wave's start, the previous-wave button seeks to the preceding wave."""
WAVE_LABEL_WIDTH = 26


@dataclass(slots=True)
class PlaybackControls:
    playback: ReplayPlayback
    is_paused: bool = False
    speed: float = 1
    seek_target_tick: int | None = None
    """The target tick of the seek in progress."""

    @property
    def displayed_tick(self) -> int:
        return self.playback.tick if self.seek_target_tick is None else self.seek_target_tick

    def draw(self, ui: Ui, rect: Rect) -> Request:
        timeline_rect, row = draw_panel(ui, rect).inset_by(0, -2).cut_top(40, 4)
        self._draw_timeline(ui, timeline_rect)
        navigation_rect, row = row.cut_right(270, theme.PADDING)
        time_rect, row = row.cut_left(270, theme.PADDING)
        elapsed_text, duration_text = (
            format_duration(ticks // TICKS_PER_SECOND)
            for ticks in (self.displayed_tick, self.playback.duration_ticks)
        )
        draw_label(
            ui, time_rect, ui.text("OUT_OF", part=elapsed_text, whole=duration_text), theme.HEADING_FONT
        )
        speed_rect, buttons_rect = row.align_child(640, row.h).cut_right(150, theme.PADDING)
        self._draw_buttons(ui, buttons_rect)
        direction = draw_stepper(ui, "speed", speed_rect, ui.text("REPLAY_SPEED", speed=f"{self.speed:g}"))
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + direction, 0), len(SPEEDS) - 1)]
        request = draw_button_row(ui, navigation_rect, {"copy_code": "LAB_COPY", "to_title": "MENU_BACK"})
        return "to_title" if ui.is_action_pressed("back") else request

    def _seek_to_tick(self, tick: float) -> None:
        self.seek_target_tick = min(max(round(tick), 0), self.playback.duration_ticks)

    def _draw_buttons(self, ui: Ui, rect: Rect) -> None:
        previous_wave_rect, rewind_rect, play_rect, forward_rect, next_wave_rect = rect.split_columns(5, 6)
        wave_start_ticks = self.playback.wave_start_ticks
        if _draw_wave_button(ui, previous_wave_rect, -1):
            self._seek_to_tick(
                max(
                    (
                        start_tick
                        for start_tick in wave_start_ticks
                        if start_tick < self.displayed_tick - PREVIOUS_WAVE_THRESHOLD_TICKS
                    ),
                    default=0,
                )
            )
        if _draw_wave_button(ui, next_wave_rect, 1):
            self._seek_to_tick(
                min(
                    (start_tick for start_tick in wave_start_ticks if start_tick > self.displayed_tick),
                    default=self.playback.duration_ticks,
                )
            )
        for direction, button_rect, key in ((-1, rewind_rect, "REPLAY_BACK"), (1, forward_rect, "REPLAY_ON")):
            if draw_small_button(
                ui, ("skip", direction), button_rect, ui.text(key, seconds=SKIP_TICKS // TICKS_PER_SECOND)
            ):
                self._seek_to_tick(self.displayed_tick + direction * SKIP_TICKS)
        has_ended = self.seek_target_tick is None and self.playback.is_finished
        widget, face_rect = draw_button_base(
            ui, "play", play_rect, theme.PRIMARY_COLOUR, has_initial_focus=True
        )
        if self.is_paused or has_ended:
            ui.canvas.draw_sprite("ui_play", face_rect.cx, face_rect.cy, 26)
        else:
            for bar_rect in face_rect.align_child(20, 22).split_columns(2, 2):
                ui.canvas.draw_box(bar_rect, theme.TEXT_COLOUR, 3, theme.OUTLINE_COLOUR, 2)
        is_timeline_confirmed = ui.focus == "line" and ui.is_action_pressed("confirm")
        if (
            widget.is_clicked
            or is_timeline_confirmed
            or (ui.is_action_pressed("pause") and not ui.is_action_pressed("back"))
        ):
            self.is_paused, self.seek_target_tick = (
                (False, 0) if has_ended else (not self.is_paused, self.seek_target_tick)
            )

    def _draw_timeline(self, ui: Ui, rect: Rect) -> None:
        widget, duration_ticks = ui.register_control("line", rect), max(self.playback.duration_ticks, 1)
        labels_rect, track_rect = rect.inset_by(8, 2).cut_top(18, 1)
        fraction = self.displayed_tick / duration_ticks
        if widget.is_held:
            fraction = min(max((ui.input.pointer[0] - track_rect.x) / track_rect.w, 0), 1)
            if ui.input.is_released:
                self._seek_to_tick(fraction * duration_ticks)
        if ui.focus == "line" and (direction := ui.is_action_pressed("right") - ui.is_action_pressed("left")):
            self._seek_to_tick(self.displayed_tick + direction * SEEK_STEP_TICKS)
            ui.input.actions = []
        draw_progress_bar(ui, track_rect, fraction, theme.PRIMARY_COLOUR)
        next_label_x = 0.0
        for start_tick, wave in zip(self.playback.wave_start_ticks, self.playback.wave_numbers, strict=True):
            x = track_rect.x + track_rect.w * start_tick / duration_ticks
            ui.canvas.draw_box((x - 1, track_rect.y - 1, 2, track_rect.h + 2), theme.MUTED_COLOUR)
            if x >= next_label_x:
                label_rect = Rect(x - WAVE_LABEL_WIDTH / 2, labels_rect.y, WAVE_LABEL_WIDTH, labels_rect.h)
                draw_label(ui, label_rect, str(wave), theme.SMALL_HEAVY_FONT, theme.MUTED_COLOUR, CENTRE)
                next_label_x = x + WAVE_LABEL_WIDTH
        handle_rect = Rect(track_rect.x + track_rect.w * fraction, track_rect.cy, 0, 0).inset_by(-10)
        ui.canvas.draw_circle(
            handle_rect.cx, handle_rect.cy, handle_rect.w / 2, theme.GOLD, theme.OUTLINE_COLOUR, 3
        )
        if widget.is_highlighted:
            draw_highlight(ui, handle_rect, handle_rect.w / 2)


def _draw_wave_button(ui: Ui, rect: Rect, direction: int) -> bool:
    widget, face_rect = draw_button_base(ui, ("wave", direction), rect, theme.SECONDARY_COLOUR)
    ui.canvas.draw_sprite(
        "ui_arrow", face_rect.cx - 3 * direction, face_rect.cy, 20, angle=0 if direction > 0 else pi
    )
    ui.canvas.draw_box(face_rect.align_child(4, 17).offset_by(9 * direction, 0), theme.TEXT_COLOUR, 2)
    return widget.is_clicked

"""The console panel: log, input line and completion suggestions."""

from itertools import islice

from game.lab.console.interpreter import MAX_LINE_LENGTH, Console, LogLine
from game.ui.toolkit import theme
from game.ui.toolkit.context import InputState, Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    TextSpan,
    compute_text_height,
    draw_label,
    draw_lines,
    draw_name_value,
    draw_panel,
    wrap_spans,
)

WIDTH, HEIGHT_FRACTION = 964, 0.43
"""This size leaves the hero and the meter visible in the lab room."""
LINE_COLOURS = {"typed": theme.GOLD, "reply": theme.TEXT_COLOUR, "error": theme.NEGATIVE_COLOUR}
SCROLL_LINE_COUNT, MAX_SUGGESTIONS = 5, 7
CARET_BLINK_HZ = 1.2


class ConsolePanel:
    def __init__(self, console: Console) -> None:
        self.console = console
        self._before_caret = self._after_caret = ""
        """The input line, split at the caret."""
        self._scroll_offset = 0

    @property
    def input_line(self) -> str:
        return self._before_caret + self._after_caret

    def handle_input(self, input_state: InputState) -> str | None:
        """Apply `input_state` to the input line, and return the line if it was submitted.

        Keys are matched by name, because letter keys are bound to actions.
        """
        typed_text = "".join(
            character if character.isprintable() else " "
            for character in input_state.typed_text
            if character != "`"
        )
        self._before_caret += typed_text[: MAX_LINE_LENGTH - len(self.input_line)]
        line, caret_index = self.input_line, len(self._before_caret)
        match input_state.input_name:
            case "Return" | "Keypad Enter":
                self._before_caret, self._after_caret, self._scroll_offset = "", "", 0
                return line
            case "Backspace":
                self._before_caret = self._before_caret[:-1]
            case "Delete":
                self._after_caret = self._after_caret[1:]
            case "Left" | "Right" | "Home" | "End":
                caret_index = {
                    "Left": max(caret_index - 1, 0),
                    "Right": caret_index + 1,
                    "Home": 0,
                    "End": len(line),
                }[input_state.input_name]
                self._before_caret, self._after_caret = line[:caret_index], line[caret_index:]
            case "Up" | "Down":
                recall_history = (
                    self.console.recall_previous
                    if input_state.input_name == "Up"
                    else self.console.recall_next
                )
                self._before_caret, self._after_caret = recall_history(line), ""
            case "PageUp" | "PageDown":
                scroll_offset = self._scroll_offset + (
                    SCROLL_LINE_COUNT if input_state.input_name == "PageUp" else -SCROLL_LINE_COUNT
                )
                self._scroll_offset = max(min(scroll_offset, len(self.console.log) - SCROLL_LINE_COUNT), 0)
            case "Tab":
                self._apply_completion()
        return None

    def draw(self, ui: Ui) -> None:
        height = ui.screen.h * HEIGHT_FRACTION
        rect = ui.screen.align_child(WIDTH, height + theme.CORNER_RADIUS, 0, 0).offset_by(
            theme.GAP, -theme.CORNER_RADIUS - 4
        )
        ui.free_rect = None
        bounds = draw_panel(ui, rect, theme.GOLD, theme.INSET_FILL).cut_top(theme.CORNER_RADIUS)[1]
        footer_rect, bounds = bounds.cut_bottom(20 * ui.font_scale, 4)
        input_rect, log_rect = bounds.cut_bottom(14 + 20 * ui.font_scale, 6)
        self._draw_log(ui, log_rect)
        self._draw_input_line(ui, input_rect)
        draw_name_value(
            ui,
            footer_rect,
            self._build_suggestion(),
            TextSpan(ui.text("CONSOLE_KEYS"), theme.MUTED_COLOUR.scale_alpha(0.7)),
        )

    def _apply_completion(self) -> None:
        completion = self.console.complete_line(self._before_caret)
        if completion.line == self._before_caret and len(completion.options) > 1:
            self.console.log.append(LogLine(",  ".join(completion.options), "reply"))
        self._before_caret, self._scroll_offset = completion.line, 0

    def _build_suggestion(self) -> TextSpan:
        if not self._before_caret.strip():
            return TextSpan("")
        usage, options = (
            self.console.get_usage_hint(self.input_line),
            self.console.complete_line(self._before_caret).options,
        )
        if usage and (self._before_caret.endswith(" ") or len(options) <= 1):
            return TextSpan(usage, theme.INFO_COLOUR, theme.SMALL_HEAVY_FONT)
        return TextSpan(
            "   ".join(options[:MAX_SUGGESTIONS]) + " …" * (len(options) > MAX_SUGGESTIONS), theme.XP_COLOUR
        )

    def _draw_log(self, ui: Ui, rect: Rect) -> None:
        lines: list[TextSpan] = []
        for entry in islice(reversed(self.console.log), self._scroll_offset, None):
            lines[:0] = wrap_spans(
                [TextSpan(entry.text, LINE_COLOURS[entry.kind], theme.BODY_FONT)], rect.w, ui.font_scale
            )
            if compute_text_height(lines) > rect.h:
                break
        while compute_text_height(lines) > rect.h:
            del lines[0]
        draw_lines(ui, rect.cut_bottom(compute_text_height(lines))[0], lines)

    def _draw_input_line(self, ui: Ui, rect: Rect) -> None:
        ui.canvas.draw_box(rect, theme.PANEL_FILL, 8, theme.BORDER_COLOUR, 2)
        arrow_rect, bounds = rect.inset_by(8, 2).cut_left(16, 6)
        ui.canvas.draw_sprite("ui_arrow", arrow_rect.cx, arrow_rect.cy, 14, theme.GOLD)
        font = theme.BODY_HEAVY_FONT.copy_with_size(round(theme.BODY_HEAVY_FONT.size * ui.font_scale))
        # Scroll a long line horizontally to keep the caret visible.
        max_length = int(3 * bounds.w / font.size)
        before_caret, after_caret = self._before_caret[-max_length:], self._after_caret[:max_length]
        while font.measure_width(before_caret) > bounds.w - 40:
            before_caret = before_caret[4:]
        while font.measure_width(before_caret + after_caret) > bounds.w:
            after_caret = after_caret[:-4]
        draw_label(ui, bounds, before_caret + after_caret, theme.BODY_HEAVY_FONT)
        if ui.time * CARET_BLINK_HZ % 1 < 0.65:
            ui.canvas.draw_box(
                (bounds.x + font.measure_width(before_caret) + 1, bounds.y + 5, 2, bounds.h - 10), theme.GOLD
            )

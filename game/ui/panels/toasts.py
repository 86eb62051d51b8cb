"""Messages drawn over any screen: timed toasts, and errors that persist until they are fixed."""

from collections import deque
from collections.abc import Sequence

from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    TextSpan,
    compute_fit_scale,
    compute_text_height,
    draw_lines,
    draw_panel,
    wrap_spans,
)

WIDTH, ERROR_BANNER_WIDTH = 420, 1100
MIN_DURATION_SECONDS, CHARACTERS_PER_SECOND = 3, 18


class ToastQueue:
    def __init__(self) -> None:
        self.pending_messages: deque[tuple[str, str]] = deque()
        """Queued (text, sprite) pairs. The first is being displayed."""
        self._age_seconds = 0.0

    def add(self, text: str, sprite: str) -> None:
        self.pending_messages.append((text, sprite))

    def draw(self, ui: Ui, elapsed_seconds: float) -> None:
        if not self.pending_messages:
            return
        text, sprite = self.pending_messages[0]
        self._age_seconds += elapsed_seconds
        duration_seconds = MIN_DURATION_SECONDS + len(text) / CHARACTERS_PER_SECOND
        bounds = ui.toast_rect or ui.screen.inset_by(theme.MARGIN).align_child(WIDTH, 200, 1, 0.42)
        spans, width = [TextSpan(text, font=theme.BODY_FONT)], bounds.w - 84
        scale = compute_fit_scale(
            ui, lambda scale: compute_text_height(wrap_spans(spans, width, scale)), bounds.h - 2 * theme.GAP
        )
        lines = wrap_spans(spans, width, scale)
        slide_fraction = max(1 - 6 * min(self._age_seconds, duration_seconds - self._age_seconds), 0)
        rect = bounds._replace(h=max(compute_text_height(lines), 44) + 2 * theme.GAP)
        icon_rect, text_rect = draw_panel(
            ui, rect.offset_by(slide_fraction * (ui.screen.right - rect.x), 0), theme.GOLD, theme.INSET_FILL
        ).cut_left(46, 8)
        ui.canvas.draw_sprite(sprite, icon_rect.cx, icon_rect.cy, icon_rect.w)
        draw_lines(ui, text_rect.align_child(text_rect.w, compute_text_height(lines)), lines)
        if self._age_seconds > duration_seconds:
            self.pending_messages.popleft()
            self._age_seconds = 0.0


def compute_corner_toast_rect(ui: Ui) -> Rect:
    """Return the top-right toast area, which screens with a centred layout leave free."""
    return ui.screen.inset_by(theme.MARGIN, 8).align_child(500, 68, 1, 0)


def draw_error_banner(ui: Ui, errors: Sequence[str]) -> None:
    if errors:
        spans = [
            TextSpan(ui.text("RELOAD_FAILED"), theme.NEGATIVE_COLOUR, theme.HEADING_FONT),
            *map(TextSpan, errors[:4]),
        ]
        lines = wrap_spans(spans, ERROR_BANNER_WIDTH - 2 * theme.PADDING, 1)
        rect = ui.screen.align_child(
            ERROR_BANNER_WIDTH, compute_text_height(lines) + 2 * theme.GAP, align_y=0.86
        )
        draw_lines(ui, draw_panel(ui, rect, theme.NEGATIVE_COLOUR, theme.INSET_FILL), lines)

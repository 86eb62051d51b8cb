"""The viewer of a replay that was recorded under other rules: its waves, each with its build and metrics."""

from collections import Counter
from collections.abc import Sequence

from game.campaign.meta.history import fit_decks
from game.content.catalog import Catalog
from game.core.clock import TICKS_PER_SECOND
from game.core.number_format import format_compact, format_duration
from game.lab.replay.recorded_waves import RecordedWave
from game.ui.panels.summary import draw_damage_breakdown, draw_wand_rows
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    apply_slide_in,
    dim_background,
    draw_button,
    draw_highlight,
    draw_label,
    draw_panel,
)

ROWS_PER_PAGE = 10
COLUMN_KEYS = "ENDING_WAVE", "ENDING_TIME", "ENDING_KILLS", "ENDING_DAMAGE", "REPLAY_GOLD_EARNED"
OUTCOME_KEYS = {"cleared": "REPLAY_WAVE_CLEARED", "died": "OUTCOME_DIED", "unfinished": "OUTCOME_ABANDONED"}
MISSING_VALUE_TEXT = "-"


class WaveListScreen:
    def __init__(self, catalog: Catalog, waves: Sequence[RecordedWave]) -> None:
        self.catalog, self._waves = catalog, waves
        self._page_index = self._selected_index = 0

    def draw(self, ui: Ui) -> Request:
        dim_background(ui, 0.9)
        header_rect, body_rect = apply_slide_in(ui, ui.screen.align_child(1240, 690)).cut_top(50, theme.GAP)
        back_rect, header_rect = header_rect.cut_right(120, 30)
        heading_rect, note_rect = header_rect.cut_left(170, theme.GAP)
        draw_label(ui, heading_rect, ui.text("REPLAY_TITLE"), theme.add_outline(theme.TITLE_FONT))
        draw_label(ui, note_rect, ui.text("REPLAY_OTHER_RULES"), theme.BODY_FONT, theme.MUTED_COLOUR)
        request: Request = None
        if self._waves:
            details_rect, table_rect = body_rect.cut_right(440, theme.GAP)
            self._draw_table(ui, draw_panel(ui, table_rect))
            request = self._draw_details(
                ui, draw_panel(ui, details_rect, theme.GOLD), self._waves[self._selected_index]
            )
        else:
            draw_label(
                ui,
                draw_panel(ui, body_rect),
                ui.text("REPLAY_NO_WAVES"),
                theme.HEADING_FONT,
                theme.MUTED_COLOUR,
                CENTRE,
            )
        return (
            "back"
            if draw_button(ui, "back", back_rect, ui.text("MENU_BACK")) or ui.is_action_pressed("back")
            else request
        )

    def _draw_table(self, ui: Ui, rect: Rect) -> None:
        if (page_count := -(-len(self._waves) // ROWS_PER_PAGE)) > 1:
            footer_rect, rect = rect.cut_bottom(40, 6)
            caption = ui.text("RECORDS_PAGE", page=self._page_index + 1, pages=page_count)
            if draw_button(ui, "more", footer_rect.align_child(260, 40), caption):
                self._page_index = (self._page_index + 1) % page_count
        header_rect, rect = rect.cut_top(24, 4)
        for cell, key in zip(_split_cells(header_rect), COLUMN_KEYS, strict=False):
            draw_label(ui, cell, ui.text(key), theme.SMALL_FONT, theme.MUTED_COLOUR)
        indices = range(self._page_index * ROWS_PER_PAGE, len(self._waves))
        for row, index in zip(rect.split_rows(ROWS_PER_PAGE, 5), indices, strict=False):
            widget = ui.register_control(("wave", index), row, has_initial_focus=index == 0)
            self._selected_index = index if widget.is_clicked else self._selected_index
            ui.canvas.draw_box(
                row, theme.RAISED_FILL if index == self._selected_index else theme.INSET_FILL, 10
            )
            _draw_row(ui, row, self._waves[index])
            if widget.is_highlighted:
                draw_highlight(ui, row, 10)

    def _draw_details(self, ui: Ui, rect: Rect, wave: RecordedWave) -> Request:
        run = wave.start_run
        heading_rect, rect = rect.cut_top(36, 2)
        draw_label(ui, heading_rect, ui.text("RECORDS_WAVE", wave=run.wave), theme.LARGE_FONT)
        note_rect, rect = rect.cut_top(24, theme.GAP)
        metrics = {"level": run.level, "gold": f"{run.gold:,}", "kills": f"{run.statistics.kill_count:,}"}
        draw_label(
            ui, note_rect, ui.text("REPLAY_WAVE_START", **metrics), theme.SMALL_FONT, theme.MUTED_COLOUR
        )
        wands_rect, rect = rect.cut_top(150, theme.GAP)
        draw_wand_rows(ui, wands_rect, self.catalog, fit_decks(self.catalog, run.decks))
        play_rect, rect = rect.cut_bottom(50, theme.GAP)
        if result := wave.result:
            draw_damage_breakdown(
                ui, rect, self.catalog, Counter(result.damage_by_card).most_common(), result.damage
            )
        return (
            wave
            if draw_button(ui, "play_wave", play_rect, ui.text("REPLAY_PLAY_WAVE"), theme.PRIMARY_COLOUR)
            else None
        )


def _split_cells(row: Rect) -> list[Rect]:
    return list(row.inset_by(12, 2).split_columns(len(COLUMN_KEYS) + 1, 8))


def _draw_row(ui: Ui, row: Rect, wave: RecordedWave) -> None:
    result, (*cells, last_cell) = wave.result, _split_cells(row)
    metrics = (
        (f"{result.kill_count:,}", format_compact(result.damage), f"{result.gold:,}")
        if result
        else [MISSING_VALUE_TEXT] * 3
    )
    texts = str(wave.start_run.wave), format_duration(wave.duration_ticks // TICKS_PER_SECOND), *metrics
    for cell, text in zip(cells, texts, strict=True):
        draw_label(ui, cell, text, theme.CAPTION_FONT)
    if result:
        colour = theme.GOLD if result.outcome == "cleared" else theme.MUTED_COLOUR
        draw_label(ui, last_cell, ui.text(OUTCOME_KEYS[result.outcome]), theme.CAPTION_FONT, colour, RIGHT)

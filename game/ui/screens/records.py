"""Achievements, past runs and endless records."""

from collections.abc import Callable, Sequence
from pathlib import Path

from game.campaign.counters import has_won
from game.campaign.meta.achievements import AchievementProgress, describe_achievement
from game.campaign.meta.history import RunSummary
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.record import NamedRecord, Table
from game.core.number_format import format_compact, format_duration
from game.ui.panels.summary import draw_damage_breakdown, draw_wand_rows
from game.ui.requests import Request, WatchReplay
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    TextSpan,
    draw_button,
    draw_highlight,
    draw_label,
    draw_name_value,
    draw_panel,
    draw_paragraph,
    draw_progress_bar,
    draw_tabbed_page,
)

ACHIEVEMENTS_TAB, HISTORY_TAB, ENDLESS_TAB = TABS = (
    "RECORDS_ACHIEVEMENTS",
    "RECORDS_HISTORY",
    "RECORDS_ENDLESS",
)
ACHIEVEMENT_ROW_COUNT, RUNS_PER_PAGE = 6, 10


class RecordsScreen:
    def __init__(
        self,
        catalog: Catalog,
        achievements: Sequence[AchievementProgress],
        history: Sequence[RunSummary],
        best_runs: Sequence[RunSummary],
        saved_run: Run | None,
        find_replay: Callable[[RunSummary], Path | None],
    ) -> None:
        self._saved_run, self._find_replay = saved_run, find_replay
        self._catalog, self._achievements, self._runs_by_tab = (
            catalog,
            achievements,
            {HISTORY_TAB: history, ENDLESS_TAB: best_runs},
        )
        self._active_tab, self._page_index, self._selected_index = ACHIEVEMENTS_TAB, 0, 0

    def draw(self, ui: Ui) -> Request:
        bounds, tab, should_close = draw_tabbed_page(ui, "MENU_RECORDS", TABS, self._active_tab)
        if tab != self._active_tab:
            self._active_tab, self._page_index, self._selected_index = tab, 0, 0
        if tab == ACHIEVEMENTS_TAB:
            # Use fewer, larger tiles when the font scale is above 1.
            row_count, column_count = (
                (int(ACHIEVEMENT_ROW_COUNT / ui.font_scale), 2)
                if ui.font_scale > 1
                else (ACHIEVEMENT_ROW_COUNT, 3)
            )
            bounds, visible_indices = self._draw_pagination(
                ui, draw_panel(ui, bounds), len(self._achievements), row_count * column_count
            )
            tile_rects = (
                tile_rect
                for row in bounds.split_rows(row_count, 8)
                for tile_rect in row.split_columns(column_count, 8)
            )
            for tile_rect, index in zip(tile_rects, visible_indices, strict=False):
                self._draw_achievement(ui, tile_rect, self._achievements[index])
        elif not self._runs_by_tab[tab]:
            text = self._format_saved_run_notice(ui) or ui.text(f"{tab}_EMPTY")
            draw_label(ui, draw_panel(ui, bounds), text, theme.HEADING_FONT, theme.MUTED_COLOUR, CENTRE)
        elif request := self._draw_run_list(ui, bounds, self._runs_by_tab[tab]):
            return request
        return "back" if should_close else None

    def _format_saved_run_notice(self, ui: Ui) -> str:
        """Return a notice about the saved run if it would be listed in the active tab, else ""."""
        if (run := self._saved_run) is None:
            return ""
        is_won = has_won(run, self._catalog)
        if self._active_tab == ENDLESS_TAB and not (is_won and run.is_ranked):
            return ""
        return ui.text("RECORDS_UNDER_WAY_WON" if is_won else "RECORDS_UNDER_WAY", wave=run.wave)

    def _draw_pagination(self, ui: Ui, bounds: Rect, count: int, page_size: int) -> tuple[Rect, range]:
        if (page_count := -(-count // page_size)) > 1:
            footer_rect, bounds = bounds.cut_bottom(40, 6)
            if draw_button(
                ui,
                "more",
                footer_rect.align_child(260, 40),
                ui.text("RECORDS_PAGE", page=self._page_index + 1, pages=page_count),
            ):
                self._page_index = (self._page_index + 1) % page_count
        return bounds, range(count)[self._page_index * page_size :][:page_size]

    def _draw_achievement(self, ui: Ui, tile_rect: Rect, progress: AchievementProgress) -> None:
        achievement = progress.achievement
        ui.canvas.draw_box(
            tile_rect,
            theme.RAISED_FILL,
            theme.CORNER_RADIUS,
            theme.GOLD if progress.is_earned else theme.BORDER_COLOUR,
            2,
        )
        icon_rect, text_rect = tile_rect.inset_by(10, 7).cut_left(58, 8)
        ui.canvas.draw_sprite(
            achievement.sprite, icon_rect.cx, icon_rect.cy, icon_rect.w, grey=not progress.is_earned
        )
        if achievement.unlocks:
            reward_rect, text_rect = text_rect.cut_right(48, 6)
            ui.canvas.draw_sprite(
                self._catalog.heroes[achievement.unlocks].portrait,
                reward_rect.cx,
                reward_rect.cy,
                48,
                grey=not progress.is_earned,
            )
        name_rect, text_rect = text_rect.cut_top(22 * max(ui.font_scale, 1), 1)
        bar_rect, text_rect = text_rect.cut_bottom(12, 1)
        progress_text = ui.text(
            "OUT_OF",
            part=format_compact(progress.current_count),
            whole=format_compact(progress.required_count),
        )
        title = TextSpan(
            ui.text(achievement.name_key),
            theme.GOLD if progress.is_earned else theme.TEXT_COLOUR,
            theme.CAPTION_FONT,
        )
        draw_name_value(ui, name_rect, title, TextSpan(progress_text, theme.MUTED_COLOUR))
        draw_paragraph(
            ui, text_rect, [TextSpan(describe_achievement(achievement, self._catalog), theme.MUTED_COLOUR)]
        )
        draw_progress_bar(
            ui,
            bar_rect,
            progress.current_count / progress.required_count,
            theme.GOLD if progress.is_earned else theme.PRIMARY_COLOUR,
        )

    def _draw_run_list(self, ui: Ui, bounds: Rect, runs: Sequence[RunSummary]) -> Request:
        details_rect, bounds = bounds.cut_right(440, theme.GAP)
        bounds = draw_panel(ui, bounds)
        if text := self._format_saved_run_notice(ui):
            note_rect, bounds = bounds.cut_top(28, 4)
            draw_label(ui, note_rect, text, theme.BODY_FONT, theme.GOLD, CENTRE)
        bounds, visible_indices = self._draw_pagination(ui, bounds, len(runs), RUNS_PER_PAGE)
        for row, index in zip(bounds.split_rows(RUNS_PER_PAGE, 5), visible_indices, strict=False):
            widget = ui.register_control(("run", index), row)
            self._selected_index = index if widget.is_clicked else self._selected_index
            ui.canvas.draw_box(
                row, theme.RAISED_FILL if index == self._selected_index else theme.INSET_FILL, 10
            )
            self._draw_run_row(ui, row.inset_by(10, 3), runs[index])
            if widget.is_highlighted:
                draw_highlight(ui, row, 10)
        return self._draw_run_details(
            ui, draw_panel(ui, details_rect, theme.GOLD), runs[self._selected_index]
        )

    def _draw_run_row(self, ui: Ui, row: Rect, run_record: RunSummary) -> None:
        catalog = self._catalog
        portrait_rect, row = row.cut_left(row.h, 8)
        is_known = run_record.hero in catalog.heroes.indices
        ui.canvas.draw_sprite(
            catalog.heroes[run_record.hero].portrait if is_known else "ui_unknown",
            portrait_rect.cx,
            portrait_rect.cy,
            portrait_rect.w,
        )
        is_won = run_record.is_victory(catalog)
        outcome = (
            f"WON_{run_record.outcome}" if is_won and run_record.outcome != "cleared" else run_record.outcome
        )
        result_text = (
            f"{run_record.score:,}"
            if self._active_tab == ENDLESS_TAB
            else ui.text(f"OUTCOME_{outcome.upper()}")
        )
        difficulty_name = _get_name_or_id(ui, catalog.difficulties, run_record.difficulty)
        cells = (
            ui.text("RECORDS_WAVE", wave=run_record.wave),
            difficulty_name,
            format_duration(run_record.seconds),
            run_record.date.isoformat(),
        )
        *cell_rects, result_rect = row.split_columns(len(cells) + 1, 8)
        for cell_rect, text in zip(cell_rects, cells, strict=True):
            draw_label(
                ui,
                cell_rect,
                text,
                theme.CAPTION_FONT,
                theme.TEXT_COLOUR if cell_rect is cell_rects[0] else theme.MUTED_COLOUR,
            )
        draw_label(
            ui,
            result_rect,
            result_text,
            theme.CAPTION_FONT,
            theme.GOLD if is_won else theme.TEXT_COLOUR,
            RIGHT,
        )

    def _draw_run_details(self, ui: Ui, bounds: Rect, run_record: RunSummary) -> Request:
        heading_rect, bounds = bounds.cut_top(36, 2)
        draw_label(
            ui, heading_rect, _get_name_or_id(ui, self._catalog.heroes, run_record.hero), theme.LARGE_FONT
        )
        note_rect, bounds = bounds.cut_top(24, theme.GAP)
        key = "RECORDS_RUN" if run_record.is_ranked else "RECORDS_RUN_UNRANKED"
        draw_label(
            ui,
            note_rect,
            ui.text(key, kills=f"{run_record.kills:,}", seed=run_record.seed),
            theme.SMALL_FONT,
            theme.MUTED_COLOUR,
        )
        wands_rect, bounds = bounds.cut_top(150, theme.GAP)
        draw_wand_rows(ui, wands_rect, self._catalog, run_record.parse_decks(self._catalog))
        watch_rect, bounds = bounds.cut_bottom(50, theme.GAP)
        draw_damage_breakdown(ui, bounds, self._catalog, run_record.top_cards, run_record.damage)
        replay_path = self._find_replay(run_record)
        return (
            WatchReplay(replay_path)
            if replay_path
            and draw_button(ui, "watch", watch_rect, ui.text("RECORDS_WATCH"), theme.PRIMARY_COLOUR)
            else None
        )


def _get_name_or_id(ui: Ui, table: Table[NamedRecord], record_id: str) -> str:
    """Return the localised name of `record_id`, or the id if it is no longer in `table`."""
    return ui.text(table[record_id].name_key) if record_id in table.indices else record_id

"""The screen displayed after a run is won, lost or abandoned."""

from collections import Counter

from game.campaign.commands import RetryWave, StartEndless
from game.campaign.counters import get_last_played_wave, has_won
from game.campaign.game import Game
from game.campaign.waves.retry import can_retry
from game.core.clock import TICKS_PER_SECOND
from game.core.number_format import format_compact, format_duration
from game.ui.panels.summary import draw_damage_breakdown, draw_wand_rows
from game.ui.panels.toasts import compute_corner_toast_rect
from game.ui.requests import Request
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    dim_background,
    draw_label,
    draw_menu_button,
    draw_panel,
    draw_pill,
)

REVEAL_DELAY_SECONDS = 0.9
"""The final frame of the battle stays visible for this duration."""

TITLES_BY_PHASE = {"cleared": ("ENDING_WON", theme.GOLD), "died": ("ENDING_LOST", theme.NEGATIVE_COLOUR)}
ABANDONED_TITLE = "ENDING_GIVEN_UP", theme.TEXT_COLOUR


def draw_ending_screen(ui: Ui, game: Game, record_rank: int | None) -> Request:
    """Draw the ending screen. If `game` is not over, the run is displayed as abandoned."""
    run, is_won = game.run, has_won(game.run, game.catalog)
    fade_fraction = min(ui.time / REVEAL_DELAY_SECONDS, 1) if game.is_over else 1
    dim_background(ui, 0.7 * fade_fraction)
    ui.toast_rect = compute_corner_toast_rect(ui)
    if fade_fraction < 1:
        return None
    rect = ui.screen.align_child(860, 570, align_y=0.55)
    inner_rect = draw_panel(ui, rect, theme.GOLD if is_won else theme.BORDER_COLOUR).inset_by(theme.PADDING)
    ui.canvas.draw_sprite("ui_trophy" if is_won else "ui_skull", rect.cx, rect.y - 16, 120)
    title_rect, inner_rect = inner_rect.cut_top(26)[1].cut_top(48)
    key, colour = TITLES_BY_PHASE.get(run.phase, ABANDONED_TITLE)
    draw_label(ui, title_rect, ui.text(key), theme.DISPLAY_FONT, colour, CENTRE)
    _draw_badges(
        ui,
        rect.inset_by(2 * theme.PADDING, 20).cut_top(22)[0],
        is_won and run.phase != "cleared",
        record_rank,
    )
    note_rect, inner_rect = inner_rect.cut_top(24, theme.PADDING)
    difficulty = ui.text(game.catalog.difficulties[run.lowest_difficulty].name_key)
    draw_label(
        ui,
        note_rect,
        ui.text(
            "ENDING_NOTE" if run.is_ranked else "ENDING_NOTE_UNRANKED", difficulty=difficulty, seed=run.seed
        ),
        theme.BODY_FONT,
        theme.MUTED_COLOUR,
        CENTRE,
    )
    metrics_rect, inner_rect = inner_rect.cut_top(80, theme.PADDING)
    _draw_metrics(ui, metrics_rect, game)
    buttons_rect, inner_rect = inner_rect.cut_bottom(54, theme.PADDING)
    wands_rect, breakdown_rect = inner_rect.split_columns(2, 24)
    draw_wand_rows(ui, wands_rect, game.catalog, run.decks)
    draw_damage_breakdown(
        ui,
        breakdown_rect,
        game.catalog,
        Counter(run.statistics.damage_by_card).most_common(),
        run.statistics.damage,
    )
    return _draw_buttons(ui, buttons_rect, game)


def _draw_badges(ui: Ui, rect: Rect, has_won_campaign: bool, record_rank: int | None) -> None:
    if has_won_campaign:
        draw_pill(ui, rect, ui.text("ENDING_CAMPAIGN_WON"), theme.PRIMARY_COLOUR)
    if record_rank:
        text = ui.text("ENDING_BEST" if record_rank == 1 else "ENDING_PLACE", place=record_rank)
        draw_pill(ui, rect, text, theme.GOLD, RIGHT)


def _draw_buttons(ui: Ui, rect: Rect, game: Game) -> Request:
    """Draw the ending buttons and return the user's request.

    A resumable run stays saved on return to the title screen, and ending it requires a second press.
    """
    can_continue = game.can_start_endless or can_retry(game.run, game.catalog)
    choices: list[tuple[str, str, Request]] = [
        ("begin", "MENU_AGAIN", "begin"),
        ("copy_code", "MENU_COPY_CODE", "copy_code"),
        ("to_title", "MENU_TITLE", "to_title" if can_continue else "end_run"),
    ]
    if can_continue:
        choices.insert(1, ("end_run", "MENU_END_RUN", "end_run"))
        choices.insert(
            0,
            ("endless", "MENU_ENDLESS", StartEndless())
            if game.can_start_endless
            else ("retry", "MENU_RETRY", RetryWave()),
        )
    selected_request: Request = None
    rects = rect.align_child(min(240 * len(choices), rect.w), rect.h).split_columns(len(choices), theme.GAP)
    for button_rect, (key, text_key, request) in zip(rects, choices, strict=True):
        confirmation_text_key = "MENU_END_SURE" if can_continue and key in ("begin", "end_run") else None
        if draw_menu_button(
            ui,
            key,
            button_rect,
            text_key,
            is_primary=button_rect is rects[0],
            confirmation_text_key=confirmation_text_key,
        ):
            selected_request = request
    if ui.focus == "retry":
        retry_rule = game.catalog.difficulties[game.run.difficulty].retry
        retry_text = ui.text(f"RETRY_{retry_rule.upper()}", gold=game.run.gold)
        draw_label(
            ui,
            ui.screen.align_child(rect.w, 26)._replace(y=rect.bottom + 32),
            retry_text,
            theme.add_outline(theme.CAPTION_FONT),
            align=CENTRE,
        )
    return selected_request


def _draw_metrics(ui: Ui, rect: Rect, game: Game) -> None:
    statistics = game.run.statistics
    metrics = {
        "ENDING_WAVE": str(get_last_played_wave(game.run)),
        "ENDING_TIME": format_duration(statistics.elapsed_ticks // TICKS_PER_SECOND),
        "ENDING_KILLS": f"{statistics.kill_count:,}",
        "ENDING_PEAK": f"{statistics.peak_enemy_count:,}",
        "ENDING_DAMAGE": format_compact(statistics.damage),
    }
    for tile_rect, (key, value_text) in zip(
        rect.split_columns(len(metrics), 8), metrics.items(), strict=True
    ):
        ui.canvas.draw_box(tile_rect, theme.INSET_FILL, theme.CORNER_RADIUS)
        caption_rect, value_rect = tile_rect.inset_by(8).cut_bottom(20)
        draw_label(ui, value_rect, value_text, theme.TITLE_FONT, align=CENTRE)
        draw_label(ui, caption_rect, ui.text(key), theme.SMALL_FONT, theme.MUTED_COLOUR, CENTRE)

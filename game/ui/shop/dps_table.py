"""The preview's table of DPS against one target, a crowd and an elite."""

from typing import NamedTuple

from game.core.number_format import format_decimal, format_signed
from game.gfx.colour import Colour
from game.gfx.fonts.text import Font
from game.lab.sandbox.estimates import CROWD, DpsEstimate, TargetEstimates
from game.ui.shop.forecast import Prediction
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import RIGHT, draw_label

MIN_RELATIVE_CHANGE = 0.02
"""Smaller changes are sampling noise, and are displayed as no change."""

HEADER_HEIGHT, MAIN_ROW_HEIGHT, ROW_HEIGHT, VERTICAL_PADDING = 17, 29, 17, 4
NAME_COLUMN_WIDTH = 108


class DpsFigure(NamedTuple):
    dps: float
    change: float
    """The difference from the DPS before the previewed command."""
    is_provisional: bool

    def format_dps(self) -> str:
        """Return "?" alone while `dps` is a provisional 0, as it is before the first sample."""
        if self.is_provisional and not self.dps:
            return "?"
        return format_decimal(self.dps) + "?" * self.is_provisional

    def format_change(self) -> str:
        return format_signed(self.change) + "?" * self.is_provisional


class DpsRow(NamedTuple):
    name: str
    figures: tuple[DpsFigure, ...]
    """One per field of `TargetEstimates`."""


def compute_wand_figures(
    baseline: Prediction, prediction: Prediction, wand_index: int
) -> tuple[DpsFigure, ...]:
    """Return the sustained DPS of one wand of `prediction` against each target."""
    if wand_index >= len(baseline.ratings):
        baseline = prediction
    old_rating, new_rating = baseline.ratings[wand_index], prediction.ratings[wand_index]
    single_ratio = new_rating.dps / old_rating.dps if old_rating.dps else 1
    crowd_ratio = new_rating.crowd_dps / old_rating.crowd_dps if old_rating.crowd_dps else 1
    return tuple(
        map(
            _compare_estimates,
            baseline.wand_estimates[wand_index],
            prediction.wand_estimates[wand_index],
            (single_ratio, crowd_ratio, single_ratio),
            strict=True,
        )
    )


def build_dps_rows(
    ui: Ui, baseline: Prediction, prediction: Prediction, wand_index: int
) -> tuple[DpsRow, ...]:
    """Return the wand's sustained DPS, and its burst DPS and the build's DPS where those differ from it."""
    rating, estimates = prediction.ratings[wand_index], prediction.wand_estimates[wand_index]
    figures = compute_wand_figures(baseline, prediction, wand_index)
    rows = [DpsRow(ui.text("PREVIEW_SUSTAINED" if rating.is_energy_limited else "PREVIEW_DPS"), figures)]
    if rating.is_energy_limited:
        burst_figures = (
            figure._replace(
                dps=_compute_burst_dps(figure.dps, estimate, rating.energy.burst_factor), change=0
            )
            for figure, estimate in zip(figures, estimates, strict=True)
        )
        name = ui.text("PREVIEW_BURST", seconds=format_decimal(rating.energy.burst_seconds))
        rows.append(DpsRow(name, tuple(burst_figures)))
    if prediction.build_estimates is not estimates:
        build_figures = map(
            _compare_estimates, baseline.build_estimates, prediction.build_estimates, strict=True
        )
        rows.append(DpsRow(ui.text("PREVIEW_BUILD"), tuple(build_figures)))
    return tuple(rows)


def compute_table_height(rows: tuple[DpsRow, ...]) -> float:
    return 2 * VERTICAL_PADDING + HEADER_HEIGHT + MAIN_ROW_HEIGHT + ROW_HEIGHT * len(rows)


@cache_quads
def draw_dps_table(ui: Ui, rect: Rect, rows: tuple[DpsRow, ...], casts_per_second: float) -> None:
    ui.canvas.draw_box(rect, theme.INSET_FILL, 10)
    rect = rect.inset_by(10, VERTICAL_PADDING)
    name_rect, cells, rect = _cut_row(rect, HEADER_HEIGHT)
    draw_label(ui, name_rect, ui.text("PREVIEW_DUMMIES"), theme.SMALL_FONT, theme.MUTED_COLOUR)
    for cell, key in zip(cells, ("PREVIEW_SINGLE", "PREVIEW_CROWD", "PREVIEW_ELITE"), strict=True):
        draw_label(ui, cell, ui.text(key, count=CROWD.count), theme.SMALL_FONT, theme.MUTED_COLOUR, RIGHT)

    name_rect, cells, rect = _cut_row(rect, MAIN_ROW_HEIGHT)
    draw_label(ui, name_rect, rows[0].name, theme.HEADING_FONT)
    _draw_figures(ui, cells, rows[0].figures, theme.LARGE_FONT)
    name_rect, cells, rect = _cut_row(rect, ROW_HEIGHT)
    rate_text = ui.text("PREVIEW_RATE", casts=format_decimal(casts_per_second))
    draw_label(ui, name_rect, rate_text, theme.SMALL_FONT, theme.MUTED_COLOUR)
    for cell, figure in zip(cells, rows[0].figures, strict=True):
        if figure.change:
            draw_label(
                ui, cell, format_signed(figure.change), theme.CAPTION_FONT, get_figure_colour(figure), RIGHT
            )

    for row in rows[1:]:
        name_rect, cells, rect = _cut_row(rect, ROW_HEIGHT)
        draw_label(ui, name_rect, row.name, theme.SMALL_HEAVY_FONT)
        _draw_figures(ui, cells, row.figures, theme.CAPTION_FONT)


def get_figure_colour(figure: DpsFigure) -> Colour:
    if not figure.change:
        return theme.MUTED_COLOUR if figure.is_provisional else theme.TEXT_COLOUR
    return theme.POSITIVE_COLOUR if figure.change > 0 else theme.NEGATIVE_COLOUR


def _compare_estimates(old: DpsEstimate, new: DpsEstimate, rating_ratio: float = 1) -> DpsFigure:
    """Until `new` has warmed up, extrapolate from `old` by `rating_ratio`."""
    dps = new.dps if new.is_warm or new is old else old.dps * rating_ratio
    change = dps - old.dps
    is_significant = abs(change) >= max(MIN_RELATIVE_CHANGE * old.dps, 0.05)
    return DpsFigure(dps, change if is_significant else 0, not (new.is_complete and old.is_complete))


def _compute_burst_dps(sustained_dps: float, estimate: DpsEstimate, burst_factor: float) -> float:
    return sustained_dps * (1 + (burst_factor - 1) * (1 - estimate.status_fraction))


def _cut_row(rect: Rect, height: float) -> tuple[Rect, list[Rect], Rect]:
    """Return the name cell and the figure cells of the top row of `rect`, and the remainder."""
    row_rect, remaining_rect = rect.cut_top(height)
    name_rect, figures_rect = row_rect.cut_left(NAME_COLUMN_WIDTH, 4)
    return name_rect, list(figures_rect.split_columns(len(TargetEstimates._fields), 6)), remaining_rect


def _draw_figures(ui: Ui, cells: list[Rect], figures: tuple[DpsFigure, ...], font: Font) -> None:
    for cell, figure in zip(cells, figures, strict=True):
        draw_label(ui, cell, figure.format_dps(), font, get_figure_colour(figure), RIGHT)

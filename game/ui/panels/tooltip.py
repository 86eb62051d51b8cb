"""The tooltip that describes the highlighted element."""

from collections.abc import Sequence
from itertools import groupby, product

from game.content.catalog import Catalog
from game.content.records.record import NamedRecord, ShopItem
from game.gfx.colour import TRANSPARENT
from game.ui.descriptions.entries import build_details, build_kind_label, build_summary
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    TextSpan,
    compute_fit_scale,
    compute_text_height,
    draw_icon,
    draw_label,
    draw_lines,
    draw_name_value,
    wrap_spans,
)

WIDTH, HEADER_HEIGHT, ANCHOR_MARGIN = 290, 44, 8
WIDTH_FACTORS = 1, 1.35, 1.7
"""Width multipliers, tried in order when a tooltip is too tall for the available area."""

Sections = list[list[TextSpan]]
Placement = tuple[Rect, float, float]
"""The free area on one side of the anchor, and the tooltip's width and height in it."""


def draw_tooltip(
    ui: Ui,
    anchor: Rect,
    catalog: Catalog,
    record: NamedRecord,
    notes: Sequence[TextSpan] = (),
    bounds: Rect | None = None,
    *,
    is_in_corner: bool = False,
) -> None:
    """Draw a tooltip for `record` inside `bounds`, without overlapping `anchor`.

    It is adjacent to `anchor` or, if `is_in_corner`, as close as possible to the bottom right of `bounds`.
    """
    _draw_cached_tooltip(
        ui, anchor, catalog, record, tuple(notes), bounds or ui.screen.inset_by(4), is_in_corner
    )


@cache_quads
def _draw_cached_tooltip(
    ui: Ui,
    anchor: Rect,
    catalog: Catalog,
    record: NamedRecord,
    notes: tuple[TextSpan, ...],
    bounds: Rect,
    is_in_corner: bool,
) -> None:
    content_rect, sections = _draw_background(
        ui, anchor, _build_sections(catalog, record, notes), bounds, is_in_corner
    )
    _draw_content(ui, content_rect, catalog, record, sections, _compute_header_height(ui.font_scale))


def draw_value_tooltip(ui: Ui, anchor: Rect, name: str, value_span: TextSpan, sections: Sections) -> None:
    """Draw a tooltip for a value in a list, to the right of `anchor` so the list stays visible."""
    bounds = ui.screen.inset_by(4).cut_left(anchor.right)[1]
    content_rect, sections = _draw_background(ui, anchor, sections, bounds, is_in_corner=False)
    heading_rect, remaining_rect = content_rect.cut_top(_compute_header_height(ui.font_scale))
    draw_name_value(
        ui, heading_rect, TextSpan(name, font=theme.HEADING_FONT), value_span._replace(font=theme.LARGE_FONT)
    )
    _draw_sections(ui, remaining_rect, sections)


def _draw_background(
    ui: Ui, anchor: Rect, sections: Sections, bounds: Rect, is_in_corner: bool
) -> tuple[Rect, Sections]:
    """Draw the tooltip background. Return its content rect and `sections`, merged if needed to fit."""
    side_rects, scale = _compute_side_rects(anchor.inset_by(-ANCHOR_MARGIN), bounds), ui.font_scale
    if is_in_corner:
        below, above, right, left = side_rects
        side_rects = [below, right, above, left]
    if not (placement := _find_placement(sections, side_rects, scale)):
        sections = [_merge_spans(ui, spans) for spans in sections]
    side_rect, width, height = (
        placement
        or _find_placement(sections, side_rects, scale)
        or _find_largest_placement(side_rects, scale)
    )
    preferred_rect = (
        bounds.align_child(width, height, 1, 1)
        if is_in_corner
        else anchor.align_child(width, height, align_y=0)
    )
    rect = preferred_rect.clamp_to(side_rect)
    ui.canvas.draw_box(rect.inset_by(-2), TRANSPARENT, theme.CORNER_RADIUS + 2, theme.OUTLINE_COLOUR, 4)
    ui.canvas.draw_box(rect, theme.INSET_FILL, theme.CORNER_RADIUS, theme.TEXT_COLOUR, theme.BORDER_WIDTH)
    return rect.inset_by(theme.PADDING, theme.GAP), sections


def draw_record_description(
    ui: Ui, rect: Rect, catalog: Catalog, record: NamedRecord, notes: Sequence[TextSpan], header_height: float
) -> None:
    _draw_content(ui, rect, catalog, record, _build_sections(catalog, record, notes), header_height)


def _compute_side_rects(excluded_rect: Rect, bounds: Rect) -> list[Rect]:
    """Return the parts of `bounds` below, above, right and left of `excluded_rect`."""
    return [
        bounds.cut_top(max(excluded_rect.bottom - bounds.y, 0))[1],
        bounds.cut_bottom(max(bounds.bottom - excluded_rect.y, 0))[1],
        bounds.cut_left(max(excluded_rect.right - bounds.x, 0))[1],
        bounds.cut_right(max(bounds.right - excluded_rect.x, 0))[1],
    ]


def _find_placement(sections: Sections, side_rects: Sequence[Rect], scale: float) -> Placement | None:
    for side_rect, width_factor in product(side_rects, WIDTH_FACTORS):
        width = WIDTH * max(scale, 1) * width_factor
        height = (
            2 * theme.GAP
            + _compute_header_height(scale)
            + _compute_sections_height(sections, width - 2 * theme.PADDING, scale)
        )
        if width <= side_rect.w and height <= side_rect.h:
            return side_rect, width, height
    return None


def _find_largest_placement(side_rects: Sequence[Rect], scale: float) -> Placement:
    """Return the largest placement, as a fallback in which the text is scaled down."""
    max_width = WIDTH * max(scale, 1) * WIDTH_FACTORS[-1]
    side_rect = max(side_rects, key=lambda side_rect: min(side_rect.w, max_width) * max(side_rect.h, 0))
    return side_rect, min(side_rect.w, max_width), side_rect.h


def _merge_spans(ui: Ui, spans: Sequence[TextSpan]) -> list[TextSpan]:
    """Merge adjacent `spans` that have the same colour and font."""
    return [
        TextSpan(
            ui.text("ITEM_SEPARATOR").join(span.text.rstrip(".。") for span in same_style_spans), colour, font
        )
        for (colour, font), same_style_spans in groupby(spans, lambda span: (span.colour, span.font))
    ]


def _draw_content(
    ui: Ui, rect: Rect, catalog: Catalog, record: NamedRecord, sections: Sections, header_height: float
) -> None:
    heading_rect, remaining_rect = rect.cut_top(header_height)
    icon_rect, title_rect = heading_rect.cut_left(header_height, 8)
    draw_icon(ui, icon_rect, record)
    name_rect, kind_row = title_rect.align_child(
        title_rect.w, _compute_header_height(ui.font_scale)
    ).split_rows(2)
    draw_label(ui, name_rect, ui.text(record.name_key), theme.HEADING_FONT)
    kind = build_kind_label(catalog, record)
    if isinstance(record, ShopItem):
        kind_row = draw_label(
            ui,
            kind_row,
            ui.text(f"RARITY_{record.rarity.upper()}"),
            kind.font,
            theme.RARITY_COLOURS[record.rarity],
        )
    draw_label(ui, kind_row, kind.text, kind.font, kind.colour)
    _draw_sections(ui, remaining_rect, sections)


def _draw_sections(ui: Ui, remaining_rect: Rect, sections: Sections) -> None:
    scale = compute_fit_scale(
        ui, lambda scale: _compute_sections_height(sections, remaining_rect.w, scale), remaining_rect.h
    )
    for index, spans in enumerate(sections):
        separator_rect, remaining_rect = remaining_rect.cut_top(theme.GAP)
        if index:
            ui.canvas.draw_box(separator_rect.align_child(separator_rect.w, 1.5), theme.RAISED_FILL)
        lines = wrap_spans(spans, remaining_rect.w, scale)
        section, remaining_rect = remaining_rect.cut_top(compute_text_height(lines))
        draw_lines(ui, section, lines)


def _compute_header_height(scale: float) -> float:
    return HEADER_HEIGHT * max(scale, 1)


def _compute_sections_height(sections: Sections, width: float, scale: float) -> float:
    return sum(compute_text_height(wrap_spans(spans, width, scale)) + theme.GAP for spans in sections)


def _build_sections(catalog: Catalog, record: NamedRecord, notes: Sequence[TextSpan]) -> Sections:
    summary_spans = [
        span._replace(font=span.font.copy_with_size(16)) for span in build_summary(catalog, record)
    ]
    return [section for section in (summary_spans, build_details(catalog, record), list(notes)) if section]

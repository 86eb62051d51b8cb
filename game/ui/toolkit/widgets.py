"""The widgets from which screens are built."""

from collections.abc import Callable, Hashable, Sequence
from math import inf
from typing import NamedTuple

from game.content.records.cards import Card
from game.content.records.record import RARITIES, NamedRecord, Rarity
from game.gfx.colour import TRANSPARENT, WHITE, Colour
from game.gfx.fonts.text import Font
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, WidgetState, cache_quads
from game.ui.toolkit.layout import Rect

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
ICON_SIZE_FRACTION = 0.66
MIN_FONT_SCALE = 0.66
FADE_IN_SECONDS = 0.3


class TextSpan(NamedTuple):
    text: str
    colour: Colour = theme.TEXT_COLOUR
    font: Font = theme.SMALL_FONT


@cache_quads
def draw_label(
    ui: Ui, rect: Rect, text: str, font: Font, colour: Colour = theme.TEXT_COLOUR, align: float = LEFT
) -> Rect:
    """Draw one line of `text` at the user's font scale, reduced to fit `rect`.

    Return the part of `rect` to the right of the text.
    """
    size = min(font.size * ui.font_scale, max(font.size, rect.h / theme.LINE_HEIGHT))
    return _draw_line(ui, rect, TextSpan(text, colour, font.copy_with_size(round(size))), align)


@cache_quads
def draw_name_value(ui: Ui, rect: Rect, name_span: TextSpan, value_span: TextSpan) -> None:
    """Draw `name_span` left-aligned and `value_span` right-aligned, without overlap."""
    value_width = min(
        value_span.font.measure_width(value_span.text) * max(ui.font_scale, 1) + 1, rect.w * 0.62
    )
    value_rect, name_rect = rect.cut_right(value_width, 6)
    draw_label(ui, value_rect, value_span.text, value_span.font, value_span.colour, RIGHT)
    draw_label(ui, name_rect, name_span.text, name_span.font, name_span.colour)


def wrap_spans(spans: Sequence[TextSpan], width: float, scale: float) -> list[TextSpan]:
    fonts = (span.font.copy_with_size(round(span.font.size * scale)) for span in spans)
    return [
        TextSpan(line, span.colour, font)
        for span, font in zip(spans, fonts, strict=True)
        for line in font.wrap_text(span.text, width)
    ]


def compute_text_height(lines: Sequence[TextSpan]) -> float:
    return sum(line.font.size * theme.LINE_HEIGHT for line in lines)


def compute_fit_scale(ui: Ui, compute_height: Callable[[float], float], max_height: float) -> float:
    """Return the largest scale, up to the user's font scale, at which text fits `max_height`."""
    scale = ui.font_scale
    while compute_height(scale) > max_height + 2 and scale > MIN_FONT_SCALE:
        scale -= 0.07
    return scale


def draw_paragraph(
    ui: Ui, rect: Rect, spans: Sequence[TextSpan], align: float = LEFT, max_scale: float = inf
) -> None:
    """Draw `spans` word-wrapped, scaled down if necessary to fit `rect`.

    `max_scale` limits the scale, for text under a fixed-size title.
    """
    scale = compute_fit_scale(ui, lambda scale: compute_text_height(wrap_spans(spans, rect.w, scale)), rect.h)
    draw_lines(ui, rect, wrap_spans(spans, rect.w, min(scale, max_scale)), align)


def draw_lines(ui: Ui, rect: Rect, lines: Sequence[TextSpan], align: float = LEFT) -> None:
    """Draw the `lines` that fit `rect`, ending with an ellipsis if any are omitted."""
    for index, line in enumerate(lines):
        row, rect = rect.cut_top(compute_text_height([line]))
        is_truncated = index + 1 < len(lines) and compute_text_height([lines[index + 1]]) > rect.h + 2
        _draw_line(
            ui,
            row,
            line._replace(text=line.text.rstrip(".,。、\uff0c") + "…") if is_truncated else line,
            align,
        )
        if is_truncated:
            break


def _draw_line(ui: Ui, rect: Rect, span: TextSpan, align: float) -> Rect:
    text, colour, font = span
    width = font.measure_width(text)
    if width > rect.w:
        font = font.copy_with_size(max(int(font.size * rect.w / width), 4))
        width = font.measure_width(text)
    x = rect.x + (rect.w - width) * align
    if text:
        ui.canvas.draw_text(text, x, rect.cy, font, colour, theme.OUTLINE_COLOUR.scale_alpha(colour.a))
    return Rect(x + width + 8, rect.y, rect.right - x - width - 8, rect.h)


@cache_quads
def draw_panel(
    ui: Ui, rect: Rect, border_colour: Colour = theme.BORDER_COLOUR, fill_colour: Colour = theme.PANEL_FILL
) -> Rect:
    """Draw a panel and return its content rect."""
    ui.canvas.draw_box(rect, fill_colour, theme.CORNER_RADIUS + 2, theme.OUTLINE_COLOUR, theme.BORDER_WIDTH)
    ui.canvas.draw_box(rect.inset_by(theme.BORDER_WIDTH), TRANSPARENT, theme.CORNER_RADIUS, border_colour, 2)
    return rect.inset_by(theme.PADDING, theme.GAP)


def dim_background(ui: Ui, opacity: float = 0.66) -> None:
    ui.canvas.draw_box(ui.screen.inset_by(-2), theme.INSET_FILL.scale_alpha(opacity * min(ui.time * 8, 1)))


def draw_fade_in(ui: Ui) -> None:
    """Fade the screen in from dark during its first `FADE_IN_SECONDS`."""
    if ui.time < FADE_IN_SECONDS:
        ui.canvas.draw_box(
            ui.screen.inset_by(-2), theme.INSET_FILL.scale_alpha((1 - ui.time / FADE_IN_SECONDS) ** 2)
        )


def apply_slide_in(ui: Ui, rect: Rect) -> Rect:
    """Return `rect` offset by the slide-up animation of a newly opened screen."""
    return rect.offset_by(0, 26 * max(1 - ui.time * 6, 0) ** 2)


def draw_tabbed_page(ui: Ui, title: str, tabs: Sequence[str], active_tab: str) -> tuple[Rect, str, bool]:
    """Draw a full-screen page with `tabs`.

    Return the content rect, the selected tab and whether to close the page.
    """
    dim_background(ui, 0.9)
    header_rect, content_rect = apply_slide_in(ui, ui.screen.align_child(1240, 690)).cut_top(50, theme.GAP)
    back_rect, header_rect = header_rect.cut_right(120, 30)
    heading_rect, strip_rect = header_rect.cut_left(170, theme.GAP)
    draw_label(ui, heading_rect, ui.text(title), theme.add_outline(theme.TITLE_FONT))
    selected_tab = active_tab
    for rect, tab in zip(strip_rect.split_columns(len(tabs), 8), tabs, strict=True):
        if draw_button(
            ui,
            tab,
            rect,
            ui.text(tab),
            theme.PRIMARY_COLOUR if tab == active_tab else theme.SECONDARY_COLOUR,
            has_initial_focus=tab == active_tab,
        ):
            selected_tab = tab
    return (
        content_rect,
        selected_tab,
        draw_button(ui, "back", back_rect, ui.text("MENU_BACK")) or ui.is_action_pressed("back"),
    )


def draw_highlight(
    ui: Ui, rect: Rect, radius: float = theme.CORNER_RADIUS, colour: Colour = theme.TEXT_COLOUR
) -> None:
    ui.canvas.draw_box(rect.inset_by(-3), TRANSPARENT, radius + 3, colour, 3)


def draw_button_base(
    ui: Ui, key: Hashable, rect: Rect, colour: Colour, *, has_initial_focus: bool = False
) -> tuple[WidgetState, Rect]:
    """Draw a button without a label. Return its state and the rect for the label."""
    widget = ui.register_control(key, rect, has_initial_focus=has_initial_focus)
    return widget, _draw_button_background(ui, rect, colour, widget.is_highlighted, widget.is_held)


@cache_quads
def _draw_button_background(ui: Ui, rect: Rect, colour: Colour, is_highlighted: bool, is_held: bool) -> Rect:
    if is_highlighted:
        draw_highlight(ui, rect)
        colour = colour.blend_with(WHITE, 0.14)
    ui.canvas.draw_box(
        rect,
        colour.blend_with(theme.OUTLINE_COLOUR, 0.32),
        theme.CORNER_RADIUS,
        theme.OUTLINE_COLOUR,
        theme.BORDER_WIDTH,
    )
    face_rect = Rect(rect.x + 3, rect.y + 3, rect.w - 6, rect.h - (7 if is_held else 11))
    ui.canvas.draw_box(face_rect, colour, theme.CORNER_RADIUS - 3)
    ui.canvas.draw_box((face_rect.x + 7, face_rect.y + 3, face_rect.w * 0.24, 2.5), WHITE.scale_alpha(0.4), 2)
    return face_rect.inset_by(10, 0).offset_by(0, 3 if is_held else 1)


def draw_button(
    ui: Ui,
    key: Hashable,
    rect: Rect,
    text: str,
    colour: Colour = theme.SECONDARY_COLOUR,
    *,
    has_initial_focus: bool = False,
) -> bool:
    widget, face_rect = draw_button_base(ui, key, rect, colour, has_initial_focus=has_initial_focus)
    draw_label(ui, face_rect, text, theme.add_outline(theme.HEADING_FONT), align=CENTRE)
    return widget.is_clicked


def draw_menu_button(
    ui: Ui, key: Hashable, rect: Rect, text_key: str, *, is_primary: bool, confirmation_text_key: str | None
) -> bool:
    """Draw a button and return whether it is activated.

    With `confirmation_text_key`, the first press only shows that text, and a second press activates it.
    """
    is_confirming = ui.confirmation_key == key == ui.focus
    colour = theme.PRIMARY_COLOUR if is_primary else theme.SECONDARY_COLOUR
    if confirmation_text_key and is_confirming:
        text_key, colour = confirmation_text_key, theme.HEALTH_COLOUR
    if not draw_button(ui, key, rect, ui.text(text_key), colour, has_initial_focus=is_primary):
        return False
    ui.confirmation_key = key
    return is_confirming or not confirmation_text_key


@cache_quads
def draw_keycap(ui: Ui, rect: Rect, action: str, align: float = CENTRE) -> Rect:
    """Draw the key bound to `action`, widening `rect` for a long name. Return the rect used."""
    if not (name := ui.key_labels[action]):
        return rect._replace(w=0)
    font = theme.CAPTION_FONT.copy_with_size(14)
    rect = rect.align_child(min(max(rect.w, font.measure_width(name) + 10), 62), rect.h, align)
    ui.canvas.draw_box(rect, theme.TEXT_COLOUR, 6, theme.OUTLINE_COLOUR, 2)
    draw_label(ui, rect.inset_by(3, 2), name, font, theme.OUTLINE_COLOUR, CENTRE)
    return rect


@cache_quads
def draw_button_keycap(ui: Ui, face_rect: Rect, action: str) -> Rect:
    """Draw the keycap of `action` at the left of `face_rect` and return the remaining rect."""
    keycap_rect = draw_keycap(ui, face_rect.align_child(23, 23, LEFT), action, LEFT)
    return face_rect.cut_left(keycap_rect.w, 6)[1]


@cache_quads
def draw_pill(ui: Ui, rect: Rect, text: str, colour: Colour, align: float = LEFT) -> None:
    pill_rect = rect.align_child(theme.CAPTION_FONT.measure_width(text) + 18, 22, align)
    ui.canvas.draw_box(pill_rect, colour, 11)
    draw_label(ui, pill_rect, text, theme.CAPTION_FONT, theme.OUTLINE_COLOUR, CENTRE)


@cache_quads
def draw_gold_amount(
    ui: Ui, rect: Rect, amount: str, colour: Colour, font: Font = theme.HEADING_FONT
) -> None:
    coin_rect, amount_rect = rect.align_child(font.size + 5 + font.measure_width(amount), rect.h).cut_left(
        font.size, 4
    )
    ui.canvas.draw_sprite("coin", coin_rect.cx, coin_rect.cy, font.size * 1.1)
    draw_label(ui, amount_rect, amount, font, colour)


def draw_gold_counter(ui: Ui, rect: Rect, gold: int) -> None:
    _draw_gold_pill(ui, rect, round(ui.ease_value("gold", gold, 14)))


@cache_quads
def _draw_gold_pill(ui: Ui, rect: Rect, gold: int) -> None:
    ui.canvas.draw_box(rect, theme.OUTLINE_COLOUR, rect.h / 2)
    draw_gold_amount(ui, rect, str(gold), theme.GOLD, theme.LARGE_FONT)


@cache_quads
def draw_progress_bar(ui: Ui, rect: Rect, fraction: float, colour: Colour, trail_fraction: float = 0) -> None:
    """Draw a bar filled to `fraction`. `trail_fraction` is a lighter fill showing recent loss."""
    canvas, (x, y, width, height) = ui.canvas, rect.inset_by(3)
    fill_width = width * min(fraction, 1)
    canvas.draw_box(rect, theme.INSET_FILL, 7)
    canvas.draw_box((x, y, width * min(trail_fraction, 1), height), theme.TEXT_COLOUR, 5)
    canvas.draw_box((x, y, fill_width, height), colour.blend_with(theme.OUTLINE_COLOUR, 0.25), 5)
    canvas.draw_box((x, y, fill_width, height * 0.66), colour, 5)


def draw_rarity_pips(ui: Ui, rect: Rect, rarity: Rarity) -> Rect:
    """Draw one to four diamonds for `rarity` at the right of `rect`. Return the remaining rect."""
    count = RARITIES.index(rarity) + 1
    strip_rect, remaining_rect = rect.cut_right(13 * count, 4)
    for cell_rect in strip_rect.split_columns(count):
        ui.canvas.draw_sprite("ui_pip", cell_rect.cx, cell_rect.cy, 15)
    return remaining_rect


@cache_quads
def draw_card_face(ui: Ui, rect: Rect, card: Card, opacity: float = 1, grey: float = 0) -> None:
    tint = Colour(1 - grey / 3, 1 - grey / 3, 1 - grey / 3, opacity)
    ui.canvas.draw_sprite(f"frame_{card.kind}", rect.cx, rect.cy, rect.w, tint, grey=grey)
    # A modifier's frame has a pointed right edge, so shift its icon left.
    x_offset = rect.w * 0.04 if card.kind == "modifier" else 0
    ui.canvas.draw_sprite(
        card.sprite, rect.cx - x_offset, rect.cy, rect.w * ICON_SIZE_FRACTION, tint, grey=grey
    )


def draw_tier_stars(ui: Ui, rect: Rect, tier: int) -> None:
    """Draw `tier` stars along the top of a card. Tier 1 has none."""
    for star_index in range(tier if tier > 1 else 0):
        ui.canvas.draw_sprite(
            "ui_star", rect.x + rect.w * (0.14 + 0.22 * star_index), rect.y + 4, rect.w * 0.32
        )


def draw_icon(ui: Ui, rect: Rect, record: NamedRecord, background_colour: Colour = TRANSPARENT) -> None:
    if isinstance(record, Card):
        draw_card_face(ui, rect, record)
        return
    if background_colour.a:
        ui.canvas.draw_circle(rect.cx, rect.cy, rect.w / 2, background_colour)
    ui.canvas.draw_sprite(record.sprite, rect.cx, rect.cy, rect.w * 0.9)


@cache_quads
def draw_offer_card(ui: Ui, rect: Rect, title: str, rarity: Rarity, font: Font = theme.HEADING_FONT) -> Rect:
    """Draw an offer card with a zigzag header in the colour of `rarity`. Return the body rect."""
    canvas, colour = ui.canvas, theme.RARITY_COLOURS[rarity]
    canvas.draw_box(rect, theme.LIGHT_FILL, theme.CORNER_RADIUS, theme.OUTLINE_COLOUR, theme.BORDER_WIDTH)
    header_rect, body_rect = rect.inset_by(theme.BORDER_WIDTH).cut_top(font.size + 8, 8)
    canvas.draw_box(header_rect, colour, theme.CORNER_RADIUS - 3)
    canvas.draw_box(header_rect.cut_bottom(10)[0], colour)
    zigzag_rects = Rect(header_rect.x, header_rect.bottom, header_rect.w, 0).split_columns(
        round(header_rect.w / 12)
    )
    for layer_colour, y_offset in ((theme.OUTLINE_COLOUR, 2.5), (colour, -0.5)):
        for zigzag_rect in zigzag_rects:
            canvas.draw_sprite(
                "ui_tooth", zigzag_rect.cx, zigzag_rect.y + y_offset, zigzag_rect.w, layer_colour
            )
    draw_label(
        ui, draw_rarity_pips(ui, header_rect.inset_by(8, 0), rarity), title, font, theme.OUTLINE_COLOUR
    )
    return body_rect

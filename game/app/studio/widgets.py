"""ImGui widgets shared by all panels. Points are represented as complex numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import floor, log10
from typing import Any

from slimgui import imgui

from game.app.studio.sources.field_reference import FieldReference
from game.app.studio.style import EDITED_COLOUR
from game.gfx.colour import Colour
from game.ui.toolkit import theme
from game.ui.toolkit.layout import Rect

LABEL_WIDTH = 172
FIXED_WINDOW_FLAGS = (
    imgui.WindowFlags.NO_DECORATION | imgui.WindowFlags.NO_MOVE | imgui.WindowFlags.NO_FOCUS_ON_APPEARING
)
SCROLLING_WINDOW_FLAGS = imgui.WindowFlags(FIXED_WINDOW_FLAGS & ~imgui.WindowFlags.NO_SCROLLBAR)
EDIT_HELP_TEXT = "Ctrl+click to type a value. Right-click to go back to the saved one."


def to_xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def get_mouse_position() -> complex:
    return complex(*imgui.get_mouse_pos())


@contextmanager
def open_window(name: str, rect: Rect, flags: imgui.WindowFlags = FIXED_WINDOW_FLAGS) -> Iterator[None]:
    imgui.set_next_window_pos((rect.x, rect.y))
    imgui.set_next_window_size((rect.w, rect.h))
    imgui.begin(name, flags=flags)
    yield
    imgui.end()


@contextmanager
def open_child_region(name: str, height: float = 0, has_frame: bool = False) -> Iterator[None]:
    """Open a child region that scrolls independently."""
    imgui.begin_child(name, (0, height), imgui.ChildFlags.FRAME_STYLE if has_frame else imgui.ChildFlags.NONE)
    yield
    imgui.end_child()


@contextmanager
def override_colour(colour: Colour, style_slot: imgui.Col = imgui.Col.TEXT) -> Iterator[None]:
    imgui.push_style_color(style_slot, colour)
    yield
    imgui.pop_style_color()


def reserve_canvas(name: str, size: complex) -> complex:
    """Reserve an interactive area of `size` for custom drawing and return its top left corner."""
    top_left = complex(*imgui.get_cursor_screen_pos())
    imgui.invisible_button(name, (max(size.real, 1), max(size.imag, 1)))
    return top_left


def draw_wrapped_text(text: str, colour: Colour = theme.MUTED_COLOUR) -> None:
    with override_colour(colour):
        imgui.text_wrapped(text)


def draw_tooltip(text: str) -> None:
    if text and not imgui.is_item_active() and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(340)
        imgui.text(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def draw_button(label: str, hint: str = "", is_highlighted: bool = False, is_enabled: bool = True) -> bool:
    fill_colour = theme.GOLD if is_highlighted else theme.RAISED_FILL
    imgui.begin_disabled(not is_enabled)
    with (
        override_colour(theme.OUTLINE_COLOUR if is_highlighted else theme.TEXT_COLOUR),
        override_colour(fill_colour, imgui.Col.BUTTON),
        override_colour(fill_colour.blend_with(theme.TEXT_COLOUR, 0.15), imgui.Col.BUTTON_HOVERED),
    ):
        is_pressed = imgui.button(label)
    imgui.end_disabled()
    draw_tooltip(hint)
    return is_pressed


def draw_combo_box(name: str, selected: str, choices: Sequence[str], width: float = -1) -> str:
    imgui.set_next_item_width(width)
    has_changed, index = imgui.combo(
        f"##{name}", choices.index(selected) if selected in choices else -1, choices, 20
    )
    return choices[index] if has_changed else selected


def draw_search_box(name: str, text: str, width: float = -1) -> str:
    imgui.set_next_item_width(width)
    return imgui.input_text_with_hint(f"##{name}", name, text)[1]


def matches_query(query: str, *names: str) -> bool:
    return all(term in " ".join(names).lower() for term in query.lower().split())


def draw_list_item(
    name: str,
    is_selected: bool,
    is_edited: bool = False,
    detail: str = "",
    colour: Colour = theme.MUTED_COLOUR,
) -> bool:
    """Draw a selectable list row and return whether it was clicked."""
    with override_colour(EDITED_COLOUR if is_edited else theme.TEXT_COLOUR):
        is_clicked = imgui.selectable(f"{name}{' *' * is_edited}###{name}{detail}", is_selected)[0]
    if detail:
        imgui.same_line(imgui.get_window_width() - imgui.calc_text_size(detail)[0] - 24)
        imgui.text_colored(colour, detail)
    return is_clicked


def draw_label(text: str, hint: str = "", is_edited: bool = False) -> None:
    """Draw a label. The next widget fills the rest of the row."""
    imgui.align_text_to_frame_padding()
    imgui.text_colored(EDITED_COLOUR if is_edited else theme.TEXT_COLOUR, text + " *" * is_edited)
    draw_tooltip(hint)
    imgui.same_line(max(LABEL_WIDTH, imgui.get_item_rect_size()[0] + 12))
    imgui.set_next_item_width(-1)


def draw_slider(
    field_reference: FieldReference,
    value: Any,
    minimum: float,
    maximum: float,
    hint: str = "",
    is_integer: bool = False,
    width: float = 0,
) -> None:
    """Draw a slider for a number, or one per element of a tuple.

    A typed value may lie outside `minimum` and `maximum`.
    """
    is_tuple = isinstance(value, tuple)
    values = list(value) if is_tuple else [value]
    decimal_places = 0 if is_integer else max(2 - floor(log10(maximum - minimum)), 0)
    width = width or (imgui.get_content_region_avail()[0] + 4) / len(values) - 4
    for index, old_value in enumerate(values):
        if index:
            imgui.same_line(spacing=4)
        imgui.set_next_item_width(width)
        flags = imgui.SliderFlags.NO_ROUND_TO_FORMAT
        has_changed, new_value = imgui.slider_float(
            f"##{field_reference.widget_id}.{index}", old_value, minimum, maximum, "%g", flags
        )
        if has_changed:
            is_dragging = imgui.is_mouse_down(imgui.MouseButton.LEFT) and not imgui.get_io().want_text_input
            # The widget uses float32, so round the value to keep precision noise out of the file.
            new_value = round(new_value, decimal_places) if is_dragging else float(f"{new_value:.6g}")
            values[index] = round(new_value) if is_integer and abs(new_value) < 1e9 else new_value + 0.0
            field_reference.set_value(tuple(values) if is_tuple else values[0])
        _handle_reset_and_tooltip(field_reference, hint)


def draw_colour_picker(
    field_reference: FieldReference, value: str | tuple[float, ...], hint: str = ""
) -> None:
    """Draw a colour picker for a `#RRGGBB` string or three channels from 0 to 1."""
    if isinstance(value, str):
        if (hex_code := draw_hex_colour_input(field_reference.widget_id, value)) != value:
            field_reference.set_value(hex_code)
    else:
        flags = imgui.ColorEditFlags.FLOAT | imgui.ColorEditFlags.NO_OPTIONS
        has_changed, channels = imgui.color_edit3(
            f"##{field_reference.widget_id}", (value[0], value[1], value[2]), flags
        )
        if has_changed:
            field_reference.set_value(tuple(round(channel, 3) for channel in channels))
    _handle_reset_and_tooltip(field_reference, hint)


def draw_hex_colour_input(name: str, hex_code: str) -> str:
    flags = imgui.ColorEditFlags.DISPLAY_HEX | imgui.ColorEditFlags.NO_OPTIONS
    has_changed, channels = imgui.color_edit3(f"##{name}", Colour.from_hex(hex_code)[:3], flags)
    return (
        "#" + "".join(f"{round(min(max(channel, 0), 1) * 255):02X}" for channel in channels)
        if has_changed
        else hex_code
    )


def _handle_reset_and_tooltip(field_reference: FieldReference, hint: str) -> None:
    if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
        field_reference.set_value(field_reference.saved_value)
    if imgui.is_item_hovered():
        draw_tooltip(f"{hint}\n\n{EDIT_HELP_TEXT}".strip())

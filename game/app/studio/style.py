"""Applies the game's font and colours to ImGui."""

from functools import cache

from slimgui import imgui

from game.core.paths import ASSET_DIRECTORY
from game.gfx.colour import TRANSPARENT, Colour, pack_colours
from game.ui.toolkit import theme

EDITED_COLOUR, ERROR_COLOUR = theme.GOLD, theme.NEGATIVE_COLOUR
STYLE_COLOURS = {
    "TEXT INPUT_TEXT_CURSOR": theme.TEXT_COLOUR,
    "TEXT_DISABLED": theme.MUTED_COLOUR,
    "WINDOW_BG": theme.PANEL_FILL,
    "POPUP_BG": theme.PANEL_FILL.blend_with(theme.RAISED_FILL, 0.4),
    "CHILD_BG SCROLLBAR_BG": TRANSPARENT,
    "FRAME_BG CHECKBOX_SELECTED_BG": theme.INSET_FILL,
    "FRAME_BG_HOVERED FRAME_BG_ACTIVE": theme.OUTLINE_COLOUR,
    "BUTTON TITLE_BG TITLE_BG_ACTIVE": theme.RAISED_FILL,
    "BORDER SEPARATOR SCROLLBAR_GRAB HEADER": theme.BORDER_COLOUR,
    "BUTTON_HOVERED BUTTON_ACTIVE HEADER_HOVERED HEADER_ACTIVE TEXT_SELECTED_BG": theme.SECONDARY_COLOUR,
    "SCROLLBAR_GRAB_HOVERED SCROLLBAR_GRAB_ACTIVE": theme.SECONDARY_COLOUR,
    "CHECK_MARK NAV_CURSOR": theme.GOLD,
    "SLIDER_GRAB PLOT_HISTOGRAM": theme.PRIMARY_COLOUR.blend_with(theme.INSET_FILL, 0.45),
    "SLIDER_GRAB_ACTIVE": theme.PRIMARY_COLOUR.blend_with(theme.INSET_FILL, 0.25),
    "MODAL_WINDOW_DIM_BG": theme.OUTLINE_COLOUR.scale_alpha(0.6),
}


def apply_style() -> None:
    io, style = imgui.get_io(), imgui.get_style()
    io.ini_filename = None
    # Use the caption font: ImGui can draw only the thinnest weight of the variable body font.
    io.fonts.add_font_from_memory_ttf(
        (ASSET_DIRECTORY / "fonts" / theme.CAPTION_FONT.file).read_bytes(), theme.CAPTION_FONT.size
    )
    for names, colour in STYLE_COLOURS.items():
        for name in names.split():
            style.colors[imgui.Col[name]] = colour
    style.window_padding, style.frame_padding, style.item_spacing = (12, 8), (8, 4), (8, 5)
    style.frame_rounding = style.grab_rounding = style.popup_rounding = style.child_rounding = 6
    style.window_border_size, style.scrollbar_size, style.grab_min_size = 0, 12, 12
    style.separator_text_padding, style.separator_text_border_size = (0, 6), 2


@cache
def pack_colour(colour: Colour, opacity: float = 1) -> int:
    """Return `colour` as the packed 32-bit integer that ImGui draw lists take."""
    return int(pack_colours([colour.scale_alpha(opacity)])[0])

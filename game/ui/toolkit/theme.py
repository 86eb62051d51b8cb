"""The interface's colours, fonts and sizes. A unit is a pixel of a 1280 by 720 window."""

from game.content.records.record import Rarity
from game.gfx.colour import Colour
from game.gfx.fonts.text import Font

REFERENCE_SIZE = 1280, 720
"""The minimum size of any window, in UI units."""

MARGIN, GAP, PADDING = 16, 10, 14
CORNER_RADIUS, BORDER_WIDTH = 12, 3
SLOT_SIZE = 58

OUTLINE_COLOUR = Colour.from_hex("#1E1210")
INSET_FILL = Colour.from_hex("#170F0E")
PANEL_FILL = Colour.from_hex("#2C211F")
RAISED_FILL = Colour.from_hex("#41322D")
BORDER_COLOUR = Colour.from_hex("#56423A")
BACKGROUND_FILL = Colour.from_hex("#27332B")
TEXT_COLOUR = Colour.from_hex("#FFF3DC")
LIGHT_FILL = Colour.from_hex("#F5E8CC")
LIGHT_FILL_SHADED = Colour.from_hex("#E2CFA9")
MUTED_COLOUR = Colour.from_hex("#C2AE98")
GOLD = Colour.from_hex("#FFC83D")
PRIMARY_COLOUR = Colour.from_hex("#8CCB4A")
SECONDARY_COLOUR = Colour.from_hex("#6B5246")
HEALTH_COLOUR = Colour.from_hex("#F0504A")
XP_COLOUR = Colour.from_hex("#62F0D0")
SOUL_COLOUR = Colour.from_hex("#B78BFF")
INFO_COLOUR = Colour.from_hex("#5AB0FF")
POSITIVE_COLOUR = Colour.from_hex("#9BE564")
NEGATIVE_COLOUR = Colour.from_hex("#FF8A75")
POSITIVE_ON_LIGHT = Colour.from_hex("#2E6B1C")
NEGATIVE_ON_LIGHT = Colour.from_hex("#B0241C")

RARITY_COLOURS: dict[Rarity, Colour] = {
    "common": Colour.from_hex("#C9BBA5"),
    "uncommon": PRIMARY_COLOUR,
    "rare": INFO_COLOUR,
    "legendary": Colour.from_hex("#FFB02E"),
}
CARD_KIND_COLOURS = {
    "action": Colour.from_hex("#F2784B"),
    "modifier": Colour.from_hex("#3CCBB5"),
    "trigger": GOLD,
    "logic": Colour.from_hex("#A98BF5"),
    "register": INFO_COLOUR,
}

SMALL_FONT = Font("Nunito.ttf", 14, "Bold")
SMALL_HEAVY_FONT = Font("Nunito.ttf", 14, "Black")
BODY_FONT = Font("Nunito.ttf", 16, "Bold")
BODY_HEAVY_FONT = Font("Nunito.ttf", 16, "Black")
CAPTION_FONT = Font("LilitaOne.ttf", 16)
HEADING_FONT = Font("LilitaOne.ttf", 20)
LARGE_FONT = Font("LilitaOne.ttf", 28)
TITLE_FONT = Font("LilitaOne.ttf", 36)
DISPLAY_FONT = Font("LilitaOne.ttf", 44)
LINE_HEIGHT = 1.28


def add_outline(font: Font) -> Font:
    return Font(font.file, font.size, font.weight, max(font.size / 10, 2))

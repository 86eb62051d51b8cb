"""The rects of the HUD's elements."""

from functools import lru_cache
from typing import NamedTuple

from game.ui.hud.abilities import BAR_WIDTH
from game.ui.toolkit import theme
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, LEFT, RIGHT


class HudLayout(NamedTuple):
    vitals: Rect
    gold: Rect
    active_effects: Rect
    timer: Rect
    boss_bar: Rect
    minimap: Rect
    enemy_counts: Rect
    forms: Rect
    experience_bar: Rect
    card_toast: Rect
    ability_bar: Rect
    hint_bar: Rect
    banner: Rect
    free_area: Rect


@lru_cache(maxsize=1)
def compute_hud_layout(screen: Rect) -> HudLayout:
    bounds = screen.inset_by(theme.MARGIN, 12)
    vitals, timer = bounds.align_child(318, 104, LEFT, 0), bounds.align_child(164, 76, CENTRE, 0)
    minimap = bounds.align_child(164, 144, RIGHT, 0)
    bottom_rect, upper_rect = bounds.cut_bottom(80, theme.MARGIN)
    forms, bottom_rect = bottom_rect.cut_left(250, theme.GAP)
    ability_bar, bottom_rect = bottom_rect.cut_right(BAR_WIDTH, theme.GAP)
    return HudLayout(
        vitals=vitals,
        gold=Rect(vitals.x, vitals.bottom + 6, 116, 38),
        active_effects=Rect(vitals.x + 126, vitals.bottom + 6, 400, 38),
        timer=timer,
        boss_bar=Rect(timer.right + theme.PADDING, timer.y, 330, 58),
        minimap=minimap,
        enemy_counts=Rect(minimap.x, minimap.bottom + 4, minimap.w, 26),
        forms=forms,
        experience_bar=bottom_rect.align_child(400, 34, align_y=1),
        card_toast=bounds.align_child(300, 66, RIGHT, 0.72),
        ability_bar=ability_bar,
        hint_bar=screen.align_child(760, 46, align_y=0.8),
        banner=screen.align_child(900, 60, align_y=0.27),
        free_area=upper_rect.cut_top(vitals.h + 52)[1],
    )

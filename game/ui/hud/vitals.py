"""The hero's portrait, resource bars and active effects."""

from math import ceil

from game.content.catalog import Catalog
from game.content.records.perks import HeroKit
from game.core.number_format import format_compact
from game.gfx.colour import Colour
from game.sim.shots.minion_health import count_minions
from game.sim.state.battle import Battle
from game.sim.state.hero import MAX_RESOURCE
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect, compute_grid
from game.ui.toolkit.widgets import CENTRE, RIGHT, draw_label, draw_panel, draw_progress_bar

PORTRAIT_SIZE = 88
COUNT_FONT = theme.add_outline(theme.SMALL_HEAVY_FONT)


def draw_vitals(ui: Ui, rect: Rect, hero_kit: HeroKit, battle: Battle) -> None:
    hero, stats = battle.player.hero, battle.player.stats
    health_rect, shield_rect, soul_rect, spirit_rect = _draw_portrait_panel(ui, rect, hero_kit.portrait)
    for bar_rect, sprite, colour, value, max_value in (
        (health_rect, "heart", theme.HEALTH_COLOUR, hero.health, stats["max_health"]),
        (shield_rect, "ui_shield", theme.INFO_COLOUR, hero.shield, stats["max_shield"]),
    ):
        _draw_resource_bar(ui, bar_rect, sprite, colour, value / max(max_value, 1))
        _draw_resource_value(ui, bar_rect, ceil(value), ceil(max_value))
    if "soul" in hero.moves:
        _draw_resource_bar(ui, soul_rect, "ui_soul", theme.SOUL_COLOUR, hero.soul / MAX_RESOURCE)
    if "spirit" in hero.moves:
        _draw_resource_bar(ui, spirit_rect, "ui_spirit", theme.XP_COLOUR, hero.spirit / MAX_RESOURCE)


def draw_active_effects(ui: Ui, rect: Rect, catalog: Catalog, battle: Battle) -> None:
    icons = {
        battle.player.reaction_states[index].sprite: (theme.POSITIVE_COLOUR, 1)
        for index in battle.player.boost_indices
    }
    for active_effect in battle.player.hero.effects:
        effect = catalog.timed_effects[active_effect.effect]
        border_colour = theme.NEGATIVE_COLOUR if effect.tags else theme.POSITIVE_COLOUR
        icons[effect.sprite] = border_colour, len(active_effect.sources)
    if minions := battle.minions:
        icons[catalog.minions.records[minions.kind.min()].sprite] = theme.INFO_COLOUR, count_minions(minions)
    if icons:
        _draw_effect_icons(ui, rect, tuple(icons.items()))


@cache_quads
def _draw_effect_icons(ui: Ui, rect: Rect, icons: tuple[tuple[str, tuple[Colour, int]], ...]) -> None:
    """Draw `icons`, each of which is a sprite with its border colour and a count, displayed if above 1."""
    for cell_rect, (sprite, (border_colour, count)) in zip(
        compute_grid(rect, len(icons), rect.h), icons, strict=True
    ):
        ui.canvas.draw_circle(
            cell_rect.cx, cell_rect.cy, cell_rect.w / 2 - 1, theme.OUTLINE_COLOUR, border_colour, 2
        )
        ui.canvas.draw_sprite(sprite, cell_rect.cx, cell_rect.cy, cell_rect.w * 0.72)
        if count > 1:
            label_rect = cell_rect.align_child(cell_rect.w, cell_rect.h / 2, align_y=1)
            draw_label(ui, label_rect, format_compact(count), COUNT_FONT, align=RIGHT)


@cache_quads
def _draw_portrait_panel(ui: Ui, rect: Rect, portrait: str) -> tuple[Rect, ...]:
    """Draw the panel and `portrait`. Return the rects of the health, shield, soul and spirit bars."""
    portrait_rect = rect.align_child(PORTRAIT_SIZE, PORTRAIT_SIZE, 0)
    inner_rect = draw_panel(ui, rect.cut_left(PORTRAIT_SIZE / 2)[1]).cut_left(PORTRAIT_SIZE / 2 - 10)[1]
    ui.canvas.draw_circle(portrait_rect.cx, portrait_rect.cy, portrait_rect.w / 2 + 2, theme.OUTLINE_COLOUR)
    ui.canvas.draw_circle(
        portrait_rect.cx, portrait_rect.cy, portrait_rect.w / 2 - 2, theme.RAISED_FILL, theme.GOLD, 3
    )
    ui.canvas.draw_sprite(portrait, portrait_rect.cx, portrait_rect.cy, portrait_rect.w - 12)
    health_rect, remaining_rect = inner_rect.cut_top(32, 3)
    shield_rect, resources_rect = remaining_rect.split_rows(2, 3)
    return health_rect, shield_rect, *resources_rect.split_columns(2, 4)


def _draw_resource_bar(ui: Ui, rect: Rect, sprite: str, colour: Colour, fraction: float) -> None:
    _draw_bar_with_icon(ui, rect, sprite, colour, fraction, ui.ease_value(sprite, fraction, 3))


@cache_quads
def _draw_bar_with_icon(
    ui: Ui, rect: Rect, sprite: str, colour: Colour, fraction: float, trail_fraction: float
) -> None:
    draw_progress_bar(ui, rect.cut_left(10)[1], fraction, colour, trail_fraction)
    ui.canvas.draw_sprite(sprite, rect.x + 12, rect.cy, rect.h + 2)


@cache_quads
def _draw_resource_value(ui: Ui, rect: Rect, value: int, max_value: int) -> None:
    text = ui.text("OUT_OF", part=format_compact(value), whole=format_compact(max_value))
    font = theme.add_outline(theme.HEADING_FONT.copy_with_size(rect.h * 0.64))
    draw_label(ui, rect.inset_by(26, 0), text, font, align=CENTRE)

"""The wand preview: firing range viewport, cast tree, CPU load and energy load."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.records.conditions import MoveEvent
from game.core.number_format import format_decimal
from game.gfx.colour import TRANSPARENT
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    TextSpan,
    draw_card_face,
    draw_label,
    draw_name_value,
    draw_panel,
)
from game.wands.deck import Deck
from game.wands.rating import EnergyBalance, WandRating
from game.wands.shots import Shot, Volley

RANGE_HEIGHT, TREE_ROW_HEIGHT, INDENT_WIDTH = 124, 27, 16
MIN_TREE_ROW_HEIGHT = 18
MIN_DISPLAYED_ENERGY_LOAD = 0.5
"""The energy gauge is hidden while the demand is below this fraction of the recharge."""


class CastTreeNode(NamedTuple):
    depth: int
    shot: Shot
    projectile_count: int
    parent_shot: Shot | None
    move_event: MoveEvent | None = None
    """The event that casts a top-level shot."""


def compute_range_viewport(rect: Rect) -> Rect:
    """Return the area of the panel `rect` in which the app draws the firing range."""
    return rect.inset_by(theme.PADDING, theme.GAP).cut_top(32)[1].cut_top(RANGE_HEIGHT)[0]


@cache_quads
def draw_preview_panel(
    ui: Ui,
    rect: Rect,
    catalog: Catalog,
    deck: Deck,
    old_rating: WandRating,
    new_rating: WandRating,
    budget: int,
    table_height: float,
) -> Rect:
    """Draw the panel, and return the rect that it reserves for the DPS table."""
    inner_rect, viewport, core = (
        draw_panel(ui, rect, theme.GOLD),
        compute_range_viewport(rect),
        catalog.cores[deck.core],
    )
    icon_rect, title_rect = inner_rect.cut_top(28)[0].cut_left(30, 6)
    ui.canvas.draw_sprite(core.sprite, icon_rect.cx, icon_rect.cy, 34)
    draw_label(ui, title_rect, ui.text("PREVIEW_TITLE", core=ui.text(core.name_key)), theme.HEADING_FONT)
    remaining_rect = inner_rect.cut_top(viewport.bottom - inner_rect.y, 8)[1]
    cpu_rect, remaining_rect = remaining_rect.cut_bottom(34, 5)
    dps_rect, tree_rect = remaining_rect.cut_bottom(table_height, 4)
    _draw_cast_tree(ui, tree_rect, catalog, _list_tree_nodes(new_rating))
    if new_rating.energy.demand > MIN_DISPLAYED_ENERGY_LOAD * new_rating.energy.recharge:
        cpu_rect, energy_rect = cpu_rect.split_columns(2, 14)
        _draw_energy_load(ui, energy_rect, new_rating.energy)
    ops_before, ops_after = (
        max(cast.op_count for cast in rating.list_casts()) for rating in (old_rating, new_rating)
    )
    _draw_cpu_load(ui, cpu_rect, ops_before, ops_after, budget, new_rating.can_overheat)
    return dps_rect


@cache_quads
def draw_range_border(ui: Ui, rect: Rect) -> None:
    """Draw a rounded border over the firing range. Call it after the range is drawn."""
    viewport = compute_range_viewport(rect)
    ui.canvas.draw_box(viewport.inset_by(-5), TRANSPARENT, 15, theme.PANEL_FILL, 6)
    ui.canvas.draw_box(viewport.inset_by(-1), TRANSPARENT, 11, theme.OUTLINE_COLOUR, 3)


def _iterate_tree_nodes(
    volley: Volley, depth: int = 0, parent_shot: Shot | None = None
) -> Iterator[CastTreeNode]:
    for shot, identical_shots in groupby(volley):
        yield CastTreeNode(depth, shot, len(list(identical_shots)) * shot.projectile_count, parent_shot)
        yield from _iterate_tree_nodes(shot.minion_volley, depth + 1, shot._replace(trigger=None))
        yield from _iterate_tree_nodes(shot.payload, depth + 1, shot)


def _list_tree_nodes(rating: WandRating) -> list[CastTreeNode]:
    nodes = list(_iterate_tree_nodes(sum((cast.shots for cast in rating.max_op_casts), ())))
    return nodes + [
        node if node.depth else node._replace(move_event=event)
        for event, cast in rating.move_casts
        for node in _iterate_tree_nodes(cast.shots)
    ]


def _draw_cast_tree(ui: Ui, rect: Rect, catalog: Catalog, nodes: list[CastTreeNode]) -> None:
    heading_rect, rect = rect.cut_top(18, 2)
    draw_name_value(
        ui,
        heading_rect,
        *(
            TextSpan(ui.text(key), theme.MUTED_COLOUR, theme.CAPTION_FONT)
            for key in ("PREVIEW_TREE", "PREVIEW_DAMAGE")
        ),
    )
    if not nodes:
        draw_label(ui, rect, ui.text("PREVIEW_NOTHING"), theme.BODY_FONT, theme.NEGATIVE_COLOUR, CENTRE)
        return
    spacing = min(max(rect.h / len(nodes), MIN_TREE_ROW_HEIGHT), TREE_ROW_HEIGHT)
    max_row_count = int(rect.h / spacing + 0.01)
    visible_nodes = nodes if len(nodes) <= max_row_count else nodes[: max_row_count - 1]
    for node in visible_nodes:
        row, rect = rect.cut_top(spacing)
        _draw_tree_node(ui, row, catalog, node)
    if hidden_count := len(nodes) - len(visible_nodes):
        draw_label(
            ui,
            rect.cut_top(spacing)[0],
            ui.text("PREVIEW_MORE", count=hidden_count),
            theme.SMALL_FONT,
            theme.MUTED_COLOUR,
        )


def _draw_tree_node(ui: Ui, row: Rect, catalog: Catalog, node: CastTreeNode) -> None:
    card = catalog.cards.records[node.shot.card]
    indent_rect, row = row.cut_left(INDENT_WIDTH * node.depth)
    if node.depth:
        corner = indent_rect.right - INDENT_WIDTH / 2 + 2, row.cy
        ui.canvas.draw_line((corner[0], row.y), corner, theme.GOLD, 2.5)
        ui.canvas.draw_line(corner, (row.x, row.cy), theme.GOLD, 2.5)
    icon_rect, row = row.cut_left(row.h, 6)
    draw_card_face(ui, icon_rect, card)
    damage_rect, row = row.cut_right(84, 4)
    damage = format_decimal(node.shot.damage)
    damage = (
        ui.text("PREVIEW_COPIES", count=node.projectile_count, damage=damage)
        if node.projectile_count > 1
        else damage
    )
    if not node.shot.minion_volley:
        draw_label(ui, damage_rect, damage, theme.CAPTION_FONT, align=RIGHT)
    row = draw_label(ui, row, ui.text(card.name_key), theme.SMALL_HEAVY_FONT)
    if node.parent_shot and node.parent_shot.trigger and row.w > 40:
        trigger_text = ui.text(
            f"SCOPE_{node.parent_shot.trigger.upper()}", seconds=format_decimal(node.parent_shot.timer)
        )
        draw_label(ui, row, trigger_text, theme.SMALL_FONT, theme.GOLD)
    elif node.move_event and row.w > 40:
        draw_label(ui, row, ui.text(f"SCOPE_{node.move_event.upper()}"), theme.SMALL_FONT, theme.GOLD)


def _draw_energy_load(ui: Ui, rect: Rect, energy: EnergyBalance) -> None:
    """Draw the demand as a fraction of the recharge, or the reverse if the demand is higher."""
    heading_rect, bar_rect = rect.cut_top(20, 3)
    is_short = energy.demand > energy.recharge
    load_text = ui.text(
        "PREVIEW_ENERGY_LOAD",
        demand=format_decimal(round(energy.demand)),
        recharge=format_decimal(round(energy.recharge)),
    )
    draw_name_value(
        ui,
        heading_rect,
        TextSpan(ui.text("PREVIEW_ENERGY"), font=theme.CAPTION_FONT),
        TextSpan(load_text, theme.NEGATIVE_COLOUR if is_short else theme.MUTED_COLOUR),
    )
    ui.canvas.draw_box(bar_rect, theme.NEGATIVE_COLOUR if is_short else theme.RAISED_FILL, 3)
    fraction = min(energy.demand, energy.recharge) / max(energy.demand, energy.recharge)
    ui.canvas.draw_box(bar_rect._replace(w=bar_rect.w * fraction), theme.INFO_COLOUR, 3)


def _draw_cpu_load(
    ui: Ui, rect: Rect, old_op_count: int, new_op_count: int, budget: int, is_overheated: bool
) -> None:
    heading_rect, bar_rect = rect.cut_top(20, 3)
    load_text = ui.text(
        "PREVIEW_OVERHEATED" if is_overheated else "PREVIEW_OPS", ops=new_op_count, budget=budget
    )
    name = TextSpan(ui.text("PREVIEW_CPU"), font=theme.CAPTION_FONT)
    draw_name_value(
        ui,
        heading_rect,
        name,
        TextSpan(load_text, theme.NEGATIVE_COLOUR if is_overheated else theme.MUTED_COLOUR),
    )
    has_gaps = bar_rect.w / budget > 5.5
    for op, cell in enumerate(bar_rect.split_columns(budget, 2 if has_gaps else 0)):
        fill_colour = (
            theme.NEGATIVE_COLOUR
            if is_overheated
            else theme.INFO_COLOUR
            if op < old_op_count
            else theme.POSITIVE_COLOUR
        )
        ui.canvas.draw_box(
            cell, fill_colour if op < new_op_count else theme.RAISED_FILL, 2 if has_gaps else 0
        )

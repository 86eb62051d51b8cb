"""The minimap of the arena."""

import numpy as np

from game.content.catalog import Catalog
from game.content.records.arenas import PILLAR, WALL, WATER, Arena, Region
from game.core.arrays import Rows, find_rows
from game.core.terrain import TILE_SIZE
from game.gfx.camera import Box
from game.gfx.colour import TRANSPARENT, Colour
from game.sim.state.battle import Battle, get_arena
from game.sim.state.pools import Loot
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_label, draw_panel

DOT_SIZE = 3
"""Enemies are binned into cells of this width, so the quad count is bounded by the map size."""
MAX_ENEMY_ICONS = 8
OBSTACLE_COLOUR = Colour.from_hex("#6B625C")


def draw_minimap(
    ui: Ui, rect: Rect, catalog: Catalog, battle: Battle, region: Region, view_bounds: Box, icon_rows: Rows
) -> None:
    """Draw the minimap, with icons for the first of the enemies in `icon_rows`."""
    canvas, enemies, arena_size = ui.canvas, battle.enemies, (battle.width, battle.height)
    map_rect, scale = _draw_terrain(
        ui, rect, region.name_key, region.water, get_arena(battle, catalog), arena_size
    )

    def project_to_map(x: float, y: float) -> tuple[float, float]:
        return map_rect.x + float(x) * scale, map_rect.y + float(y) * scale

    if len(enemies):
        column_count = int(map_rect.w / DOT_SIZE) + 1
        cells = (enemies.y * (scale / DOT_SIZE)).astype(np.intp) * column_count + (
            enemies.x * (scale / DOT_SIZE)
        ).astype(np.intp)
        y, x = np.divmod(find_rows(np.bincount(cells) > 0), column_count)
        canvas.draw_boxes(
            (
                x * float(DOT_SIZE) + (map_rect.x + DOT_SIZE / 2),
                y * float(DOT_SIZE) + (map_rect.y + DOT_SIZE / 2),
            ),
            (1.2, 1.2),
            theme.HEALTH_COLOUR,
        )
    if ring := battle.ring:
        _draw_ring(ui, map_rect, scale, (ring.x, ring.y, ring.radius), arena_size)
    left, top = project_to_map(max(view_bounds[0], 0), max(view_bounds[1], 0))
    right, bottom = project_to_map(
        min(view_bounds[0] + view_bounds[2], battle.width),
        min(view_bounds[1] + view_bounds[3], battle.height),
    )
    canvas.draw_box(
        (left, top, right - left, bottom - top), TRANSPARENT, 3, theme.TEXT_COLOUR.scale_alpha(0.7), 1.5
    )
    for row in icon_rows[:MAX_ENEMY_ICONS].tolist():
        enemy = catalog.enemies.records[enemies.kind[row]]
        canvas.draw_sprite(
            enemy.sprite, *project_to_map(enemies.x[row], enemies.y[row]), 24 if enemy.rank == "boss" else 14
        )
    for row in find_rows(battle.pickups.loot == Loot.SHADE.value).tolist():
        canvas.draw_sprite("shade", *project_to_map(battle.pickups.x[row], battle.pickups.y[row]), 18)
    canvas.draw_circle(
        *project_to_map(battle.player.hero.x, battle.player.hero.y),
        4.5,
        theme.GOLD,
        theme.OUTLINE_COLOUR,
        1.5,
    )


@cache_quads
def _draw_terrain(
    ui: Ui, rect: Rect, name_key: str, water_colour: str, arena: Arena | None, arena_size: tuple[float, float]
) -> tuple[Rect, float]:
    """Draw the panel, its caption and the tiles of `arena`. Return the map's rect and its scale."""
    caption_rect, bounds = draw_panel(ui, rect).inset_by(-6, -2).cut_bottom(18, 2)
    draw_label(ui, caption_rect, ui.text(name_key), theme.CAPTION_FONT, align=CENTRE)
    width, height = arena_size
    scale = min(bounds.w / width, bounds.h / height)
    map_rect, half_tile_size = bounds.align_child(width * scale, height * scale), TILE_SIZE * scale / 2 + 0.3
    ui.canvas.draw_box(map_rect, theme.INSET_FILL.blend_with(theme.BACKGROUND_FILL, 0.5), 4)
    if arena:
        for tile, colour in (
            (WATER, Colour.from_hex(water_colour)),
            (WALL, OBSTACLE_COLOUR),
            (PILLAR, OBSTACLE_COLOUR),
        ):
            x, y = arena.get_tile_centres(tile)
            ui.canvas.draw_boxes(
                (map_rect.x + x * scale, map_rect.y + y * scale), (half_tile_size, half_tile_size), colour
            )
    return map_rect, scale


@cache_quads
def _draw_ring(
    ui: Ui, map_rect: Rect, scale: float, ring: tuple[float, float, float], arena_size: tuple[float, float]
) -> None:
    """Draw the boss ring, given as its centre and radius, as a dotted circle."""
    (centre_x, centre_y, radius), angle = ring, np.linspace(0, 2 * np.pi, 48)
    x, y = centre_x + np.cos(angle) * radius, centre_y + np.sin(angle) * radius
    inside_mask = (x > 0) & (x < arena_size[0]) & (y > 0) & (y < arena_size[1])
    ui.canvas.draw_boxes(
        (map_rect.x + x[inside_mask] * scale, map_rect.y + y[inside_mask] * scale), (1, 1), theme.MUTED_COLOUR
    )

"""Draws attack telegraphs in the shape of their hitboxes, and the health bars of elites."""

from typing import get_args

import numpy as np

from game.content.catalog import Catalog
from game.content.records.attacks import ParryRule
from game.core.arrays import Array, Rows, find_rows, mark_run_starts
from game.core.vectors import normalize_vectors
from game.gfx.camera import Camera
from game.gfx.canvas import Canvas
from game.gfx.colour import TRANSPARENT, Colour
from game.gfx.sprites import SpriteBatch
from game.sim.enemies.behaviours.shockwave import SHOCKWAVE_HALF_WIDTH
from game.sim.enemies.behaviours.shots import HOSTILE_SHOT_RADIUS
from game.sim.enemies.threats import Threats, compute_threats
from game.sim.state.battle import Battle
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.parry_cues import OUTLINE_COLOURS, build_parry_badges

DANGER_COLOUR, CHEVRON_COLOUR, DARK_OUTLINE_COLOUR, HEALTH_COLOUR, HOSTILE_COLOUR = map(
    Colour.from_hex, ("#FF3B30", "#FF8A75", "#1E1210", "#F0504A", "#FF1FB4")
)
PUDDLE_COLOUR = Colour.from_hex("#FF5A1E").scale_alpha(0.6)
MAX_HEALTH_BARS, MAX_CHEVRON_LANES = 60, 12
HEALTH_BAR_OFFSET = 0.62
"""Distance above the sprite's centre, as a fraction of its size."""
CHEVRON_SPACING = 46
LINE_WIDTH = 3
BADGE_SIZE = 8
"""A multiple of the line width."""
VOLLEY_GAP = 60
FILL_OPACITY = 0.24
FULL_OPACITY_RADIUS = 130
"""Fill opacity decreases above this radius, so that a large area does not tint the whole screen."""
MAX_FILLED_RADIUS = 240
"""An area of at least this radius is drawn only as a growing ring."""


class Telegraphs:
    """Draws fills below the enemies and outlines above them, so that neither hides the other."""

    def __init__(self, battle: Battle, catalog: Catalog, camera: Camera) -> None:
        self._battle, self._catalog = battle, catalog
        self._line_width = LINE_WIDTH / min(camera.scale, 1) ** 0.5
        self._lanes = self._areas = shapes = compute_threats(battle, catalog)
        self._visible_parry_rules: set[int] = set()
        if not len(shapes.x):
            return
        extent = shapes.radius + abs(shapes.dx) + abs(shapes.dy)
        rows = camera.get_visible_rows(shapes.x, shapes.y, extent)
        self._visible_parry_rules = set(catalog.attack_columns.parry.take(shapes.attack.take(rows)).tolist())
        is_thin = shapes.radius.take(rows) == HOSTILE_SHOT_RADIUS
        self._lanes, self._areas = (
            _select_shapes(shapes, rows[is_thin]),
            _select_shapes(shapes, rows[~is_thin]),
        )

    def draw_fills(self, canvas: Canvas) -> None:
        if len(self._areas.x):
            self._draw_area_fills(canvas)
        if puddles := self._battle.puddles:
            radius = self._catalog.attack_columns.shell_radius.take(puddles.attack)
            fade_opacity = ((puddles.expiry_tick - self._battle.tick) / 12).clip(0, 1)
            canvas.draw_boxes(
                (puddles.x, puddles.y),
                (radius, radius),
                PUDDLE_COLOUR,
                radius,
                HOSTILE_COLOUR,
                self._line_width,
                opacity=fade_opacity,
            )
        self._draw_spawn_areas(canvas)

    def _draw_area_fills(self, canvas: Canvas) -> None:
        areas = self._areas
        opacity = FILL_OPACITY * (FULL_OPACITY_RADIUS / areas.radius).clip(0, 1) ** 1.5
        is_lane = (areas.dx != 0) | (areas.dy != 0)
        progress_shapes = areas._replace(
            dx=areas.dx * areas.progress,
            dy=areas.dy * areas.progress,
            radius=np.where(is_lane, areas.radius, areas.radius * areas.progress),
        )
        is_filled = areas.radius < MAX_FILLED_RADIUS
        filled_rows, hollow_rows = find_rows(is_filled), find_rows(~is_filled)
        for shapes in (areas, progress_shapes):
            _draw_capsules(
                canvas,
                _select_shapes(shapes, filled_rows),
                DANGER_COLOUR,
                TRANSPARENT,
                0,
                opacity[filled_rows],
            )
        _draw_capsules(
            canvas,
            _select_shapes(progress_shapes, hollow_rows),
            TRANSPARENT,
            DANGER_COLOUR,
            2 * self._line_width,
            1,
        )
        for row in find_rows(is_lane)[:MAX_CHEVRON_LANES]:
            self._draw_chevrons(
                canvas, complex(areas.x[row], areas.y[row]), complex(areas.dx[row], areas.dy[row])
            )

    def draw_outlines(self, canvas: Canvas, interpolation_alpha: float) -> None:
        for parry in sorted(self._visible_parry_rules):
            areas, lanes = (
                self._filter_by_parry(self._areas, parry),
                self._filter_by_parry(self._lanes, parry),
            )
            line_colour, opacity = OUTLINE_COLOURS[get_args(ParryRule)[parry]], 0.35 + 0.5 * lanes.progress
            _draw_capsules(canvas, areas, TRANSPARENT, line_colour, self._line_width, 1)
            _draw_capsules(
                canvas, lanes, DANGER_COLOUR.scale_alpha(0.3), line_colour, self._line_width / 2, opacity
            )
        if not (shockwaves := self._battle.shockwaves):
            return
        radius = self._compute_shockwave_radii(interpolation_alpha)
        for colour, depth in (
            (DARK_OUTLINE_COLOUR, SHOCKWAVE_HALF_WIDTH),
            (HOSTILE_COLOUR, SHOCKWAVE_HALF_WIDTH - 3),
            (Colour(1, 1, 1), 2),
        ):
            outer_radius = radius + depth
            canvas.draw_boxes(
                (shockwaves.x, shockwaves.y),
                (outer_radius, outer_radius),
                TRANSPARENT,
                outer_radius,
                colour,
                2 * depth,
            )

    def build_badge_sprites(
        self, sprite_tables: SpriteTables, interpolation_alpha: float
    ) -> tuple[SpriteBatch, ...]:
        """Return the parry badges of all telegraphs and shockwaves.

        Each is at the top of a circle, the midpoint of a dash, the tip of a volley, or the point of a
        shockwave nearest to the hero.
        """
        shockwaves, hero = self._battle.shockwaves, self._battle.player.hero
        if not (shockwaves or any(self._visible_parry_rules)):
            return ()
        areas, lanes = self._areas, _select_volley_centres(self._lanes)
        y_offset = np.minimum(areas.radius, FULL_OPACITY_RADIUS) * ((areas.dx == 0) & (areas.dy == 0))
        (direction_x, direction_y), extent = (
            normalize_vectors(hero.x - shockwaves.x, hero.y - shockwaves.y),
            self._compute_shockwave_radii(interpolation_alpha),
        )
        return build_parry_badges(
            np.concatenate((areas.x + areas.dx / 2, lanes.x + lanes.dx, shockwaves.x + direction_x * extent)),
            np.concatenate(
                (areas.y + areas.dy / 2 - y_offset, lanes.y + lanes.dy, shockwaves.y + direction_y * extent)
            ),
            BADGE_SIZE * self._line_width,
            self._catalog.attack_columns.parry.take(
                np.concatenate((areas.attack, lanes.attack, shockwaves.attack))
            ),
            sprite_tables,
        )

    def _filter_by_parry(self, shapes: Threats, parry: int) -> Threats:
        if len(self._visible_parry_rules) == 1:
            return shapes
        return _select_shapes(
            shapes, find_rows(self._catalog.attack_columns.parry.take(shapes.attack) == parry)
        )

    def _compute_shockwave_radii(self, interpolation_alpha: float) -> Array:
        shockwaves = self._battle.shockwaves
        return shockwaves.radius - self._catalog.attack_columns.shockwave_speed.take(shockwaves.attack) * (
            1 - interpolation_alpha
        )

    def _draw_spawn_areas(self, canvas: Canvas) -> None:
        """Draw the footprint of each elite or boss about to spawn. Other enemies get only a cross."""
        warnings, kinds = self._battle.spawn_warnings, self._catalog.enemy_columns
        if warnings and len(
            rows := find_rows(kinds.is_boss_or_elite.take(warnings.kind) | (warnings.affixes != 0))
        ):
            size_multiplier = self._catalog.affix_columns.size.combine_values(warnings.affixes.take(rows))
            radius = kinds.radius.take(warnings.kind.take(rows)) * size_multiplier
            centre = warnings.x.take(rows), warnings.y.take(rows)
            canvas.draw_boxes(
                centre,
                (radius, radius),
                DANGER_COLOUR.scale_alpha(FILL_OPACITY),
                radius,
                DANGER_COLOUR,
                self._line_width,
            )

    def _draw_chevrons(self, canvas: Canvas, start: complex, direction: complex) -> None:
        first_distance = CHEVRON_SPACING + self._battle.tick * 2 % CHEVRON_SPACING
        for distance in range(first_distance, int(abs(direction)), CHEVRON_SPACING):
            position = start + direction / abs(direction) * distance
            canvas.draw_sprite(
                "fx_chevron",
                position.real,
                position.imag,
                26,
                CHEVRON_COLOUR.scale_alpha(0.8),
                float(np.angle(direction)),
            )


def _select_shapes(shapes: Threats, rows: Rows) -> Threats:
    """Return the `shapes` at `rows`, which are distinct and ascending."""
    return shapes if len(rows) == len(shapes.x) else Threats._make([column[rows] for column in shapes])


def _select_volley_centres(lanes: Threats) -> Threats:
    """Return the middle lane of each volley, whose lanes are consecutive and start close together."""
    if len(lanes.x) <= 1:
        return lanes
    is_volley_start = mark_run_starts(lanes.attack)
    is_volley_start[1:] |= np.hypot(np.diff(lanes.x), np.diff(lanes.y)) > VOLLEY_GAP
    first_rows = find_rows(is_volley_start)
    middle_rows = first_rows + np.diff(first_rows, append=len(is_volley_start)) // 2
    return _select_shapes(lanes, middle_rows)


def _draw_capsules(
    canvas: Canvas, shapes: Threats, fill: Colour, line_colour: Colour, width: float, opacity: Array | float
) -> None:
    if not len(shapes.x):
        return
    centre = shapes.x + shapes.dx / 2, shapes.y + shapes.dy / 2
    half_size = np.hypot(shapes.dx, shapes.dy) / 2 + shapes.radius, shapes.radius
    canvas.draw_boxes(
        centre, half_size, fill, shapes.radius, line_colour, width, np.arctan2(shapes.dy, shapes.dx), opacity
    )


def has_health_bar(battle: Battle, sprite_tables: SpriteTables, rows: Rows | slice = slice(None)) -> Array:
    return sprite_tables.enemy_is_elite.take(battle.enemies.kind[rows]) | (battle.enemies.affixes[rows] != 0)


def draw_health_bars(
    canvas: Canvas,
    battle: Battle,
    catalog: Catalog,
    sprite_tables: SpriteTables,
    camera: Camera,
    interpolation_alpha: float,
) -> None:
    """Draw the health bar of each visible elite, with one badge per affix."""
    enemies = battle.enemies
    if not len(rows := find_rows(has_health_bar(battle, sprite_tables))):
        return
    for row in rows.take(camera.get_visible_rows(enemies.x.take(rows), enemies.y.take(rows), 80))[
        :MAX_HEALTH_BARS
    ].tolist():
        size = float(sprite_tables.enemy_size_per_radius[enemies.kind[row]] * enemies.radius[row])
        x = float(enemies.x[row] - enemies.step_x[row] * (1 - interpolation_alpha))
        y = float(enemies.y[row] - enemies.step_y[row] * (1 - interpolation_alpha))
        left, top = x - size * 0.4, y - size * HEALTH_BAR_OFFSET
        health_fraction = float(enemies.health[row] / enemies.max_health[row])
        canvas.draw_box((left - 3, top - 3, size * 0.8 + 6, 13), DARK_OUTLINE_COLOUR, 6)
        canvas.draw_box((left, top, size * 0.8 * health_fraction, 7), HEALTH_COLOUR, 3)
        badges = [
            affix.sprite for bit, affix in enumerate(catalog.affixes) if enemies.affixes[row] >> bit & 1
        ]
        for index, badge in enumerate(badges):
            canvas.draw_sprite(badge, x + (index - (len(badges) - 1) / 2) * 26, top - 17, 28)

"""Enemy spawning, in three steps: a schedule entry, a spawn warning, and then the enemy.

A horde has no schedule, and needs a warning only inside the view.
"""

from math import pi, sqrt

import numpy as np

from game.content.catalog import Catalog
from game.content.columns import EnemyGroupColumns
from game.core.arrays import Array, expand_ranges, find_rows, has_nonzero
from game.core.clock import DISTANT_PAST_TICK, NEVER_TICK, seconds_to_ticks
from game.core.vectors import angle_to_direction, compute_length
from game.sim.queries.targeting import get_target_position
from game.sim.queries.terrain import EDGE_MARGIN, find_open_positions
from game.sim.queries.view import compute_view
from game.sim.state.battle import Battle, get_arena
from game.sim.state.events import EnemyBatch
from game.sim.state.tick_context import TickContext

MAX_HEALTH = 1e15
"""At this value, float64 can still represent the subtraction of 1 damage."""
CLUSTER_RADIUS = 110.0
AREA_PER_SPAWN = 1100
"""The spawn ring expands until each simultaneous spawn has this area, in square pixels."""
MAX_SPAWNS_PER_TICK = 96
"""Spreads a large spawn over several ticks. In one tick, among mines, it would take about a second."""
VIEW_MARGIN = 70.0
"""The distance from the view to a horde's spawns, which covers a sprite's size and the camera's lag."""
MIN_ENTRY_DEPTH = 40.0
FIRST_ATTACK_TICKS = (30, 120)
INHERITED_COLUMNS = "affixes", "gold", "xp", "prize", "wave_fraction"
"""The columns that are copied from the schedule to the spawn warning and then to the enemy."""


def spawn_enemies(
    battle: Battle, catalog: Catalog, kind: Array, x: Array, y: Array, **extra_columns: Array | float
) -> slice:
    kinds, enemies, count = catalog.enemy_columns, battle.enemies, len(kind)
    kind = kind.astype(np.intp)
    radius, phase = kinds.radius[kind], kinds.first_phase[kind]
    health = kinds.health[kind] * battle.player.stats["enemy_health"]
    if (boss_multiplier := battle.player.stats["boss_health"]) != 1:
        health[kinds.is_boss[kind]] *= boss_multiplier
    health = np.minimum(health, MAX_HEALTH)
    first_attack_tick = battle.tick + battle.rng.sample_uniform(count, *FIRST_ATTACK_TICKS).astype(np.int32)
    rows = enemies.add(
        count,
        id=enemies.allocate_ids(count),
        kind=kind,
        x=x.clip(0.0, battle.width),
        y=y.clip(0.0, battle.height),
        radius=radius,
        wall_radius=kinds.wall_radius[kind],
        inverse_mass=kinds.inverse_mass[kind],
        speed=kinds.speed[kind],
        speed_multiplier=1,
        preferred_range=compute_preferred_range(catalog, kinds.keep_range[kind], radius),
        weave_amplitude=kinds.weave[kind],
        health=health,
        max_health=health,
        armour=kinds.armour[kind] * battle.player.stats["enemy_armour"],
        ward=kinds.ward[kind],
        spawn_tick=battle.tick,
        last_hit_tick=DISTANT_PAST_TICK,
        phase=phase,
        attack=catalog.phase_columns.first_attack.take(phase),
        state_end_tick=np.where(
            catalog.phase_columns.attack_count.take(phase), first_attack_tick, NEVER_TICK
        ),
        **extra_columns,
    )
    if battle.horde:
        enemies.speed[rows] *= np.where(kinds.is_boss[kind], 1, battle.horde.speed_multiplier)
    if has_affixes := "affixes" in extra_columns and has_nonzero(enemies.affixes[rows]):
        _apply_affixes(battle, catalog, rows)
    battle.has_bosses_or_elites |= has_affixes or has_nonzero(kinds.is_boss_or_phased[kind])
    return rows


def compute_preferred_range(catalog: Catalog, requested_range: Array, radius: Array) -> Array:
    """Return `requested_range`, but at least half the contact distance to the hero.

    Chasing enemies then deal contact damage without converging on one point.
    """
    return np.maximum(requested_range, (radius + catalog.rules.battle.hero_radius) * 0.5)


def _apply_affixes(battle: Battle, catalog: Catalog, rows: slice) -> None:
    enemies, affix_sets = battle.enemies, catalog.affix_columns
    affixes = enemies.affixes[rows]
    enemies.health[rows] = np.minimum(
        enemies.health[rows] * affix_sets.health.combine_values(affixes), MAX_HEALTH
    )
    enemies.max_health[rows] = enemies.health[rows]
    enemies.speed[rows] *= affix_sets.speed.combine_values(affixes)
    enemies.radius[rows] *= affix_sets.size.combine_values(affixes)
    enemies.armour[rows] += affix_sets.armour.combine_values(affixes) * battle.player.stats["enemy_armour"]
    enemies.ward[rows] += affix_sets.ward.combine_values(affixes).astype(np.int32)


def build_groups_around(
    battle: Battle, groups: EnemyGroupColumns, group_index: Array, x: Array, y: Array, radius: Array
) -> EnemyBatch:
    """Return the members of each parent's group, positioned on a circle of `radius` around it."""
    count = groups.count.take(group_index)
    parent, _ = expand_ranges(count, count)
    dx, dy = angle_to_direction(battle.rng.sample_angles(len(parent)))
    radius = radius.take(parent)
    return EnemyBatch(
        groups.kind.take(group_index).take(parent), x.take(parent) + dx * radius, y.take(parent) + dy * radius
    )


def add_spawn_warnings(
    battle: Battle, catalog: Catalog, spawns: EnemyBatch, **extra_columns: Array | float
) -> None:
    x, y = find_open_positions(battle, get_arena(battle, catalog), spawns.x, spawns.y)
    due_tick = battle.tick + seconds_to_ticks(catalog.rules.battle.warning_sec)
    battle.spawn_warnings.add(len(x), kind=spawns.kind, due_tick=due_tick, x=x, y=y, **extra_columns)


def spawn_outside_view(
    battle: Battle, catalog: Catalog, kind: Array, angle: Array, wave_fraction: float
) -> None:
    """Spawn each of `kind` just outside the view, at `angle` from its centre or mirrored into the arena.

    Where the arena is too small for that, add a spawn warning at its edge. Positions closer to the hero than
    `min_spawn_distance` are discarded.
    """
    view, count = compute_view(battle), len(kind)
    perimeter = 4 * (view.half_width + view.half_height)
    depth = VIEW_MARGIN + battle.rng.sample_uniform(
        count, 0, MIN_ENTRY_DEPTH + count * AREA_PER_SPAWN / perimeter
    )
    dx, dy = angle_to_direction(angle)
    square_scale = 1 / np.maximum(abs(dx), abs(dy))
    x, y = find_open_positions(
        battle,
        get_arena(battle, catalog),
        _mirror_into_bounds(view.x, dx * square_scale * (view.half_width + depth), battle.width),
        _mirror_into_bounds(view.y, dy * square_scale * (view.half_height + depth), battle.height),
    )
    target_x, target_y = get_target_position(battle)
    is_allowed = compute_length(x - target_x, y - target_y) >= catalog.rules.horde.min_spawn_distance
    is_visible = (abs(x - view.x) < view.half_width) & (abs(y - view.y) < view.half_height)
    if len(rows := find_rows(is_allowed & ~is_visible)):
        spawn_enemies(battle, catalog, kind[rows], x[rows], y[rows], wave_fraction=wave_fraction)
    if len(rows := find_rows(is_allowed & is_visible)):
        add_spawn_warnings(
            battle, catalog, EnemyBatch(kind[rows], x[rows], y[rows]), wave_fraction=wave_fraction
        )


def update_spawn_schedule(battle: Battle, context: TickContext) -> None:
    schedule, rng = battle.spawn_schedule, battle.rng
    if not schedule or not len(rows := find_rows(schedule.due_tick <= battle.tick)):
        return
    if len(rows) > (
        free_capacity := max(battle.max_enemies - len(battle.enemies) - len(battle.spawn_warnings), 0)
    ):
        rows = rows.compress(
            (np.arange(len(rows)) < free_capacity)
            | context.catalog.enemy_columns.is_boss[schedule.kind[rows]]
        )
        if not len(rows):
            return
    due_values = schedule.copy_rows(rows)
    schedule.remove(rows)
    inner_radius, outer_radius = context.catalog.rules.battle.spawn_ring
    middle_radius, outer_radius = (
        (inner_radius + outer_radius) / 2,
        max(outer_radius, sqrt(inner_radius * inner_radius + len(rows) * AREA_PER_SPAWN / pi)),
    )
    is_clustered = due_values["is_clustered"]
    distance = np.sqrt(
        rng.sample_uniform(len(rows), inner_radius * inner_radius, outer_radius * outer_radius)
    )
    distance[is_clustered] = middle_radius
    dx, dy = angle_to_direction(due_values["spawn_angle"])
    jitter_x, jitter_y = angle_to_direction(rng.sample_angles(len(rows)))
    jitter = np.sqrt(rng.sample_uniform(len(rows))) * CLUSTER_RADIUS * is_clustered
    target_x, target_y = get_target_position(battle)
    x = _mirror_into_bounds(target_x, dx * distance, battle.width) + jitter_x * jitter
    y = _mirror_into_bounds(target_y, dy * distance, battle.height) + jitter_y * jitter
    add_spawn_warnings(
        battle,
        context.catalog,
        EnemyBatch(due_values["kind"], x, y),
        **{name: due_values[name] for name in INHERITED_COLUMNS},
    )


def spawn_pending_enemies(battle: Battle, context: TickContext) -> None:
    warnings = battle.spawn_warnings
    if not warnings or not len(rows := find_rows(warnings.due_tick <= battle.tick)[:MAX_SPAWNS_PER_TICK]):
        return
    due_values = warnings.copy_rows(rows)
    warnings.remove(rows)
    spawned = EnemyBatch(due_values["kind"], due_values["x"], due_values["y"])
    spawn_enemies(battle, context.catalog, *spawned, **{name: due_values[name] for name in INHERITED_COLUMNS})
    context.events.spawns.append(spawned)


def _mirror_into_bounds(centre: float, offset: Array, size: float) -> Array:
    """Return `centre + offset`, mirrored about `centre` if out of bounds, to preserve the distance."""
    position, mirrored_position = centre + offset, centre - offset
    return np.where(
        abs(position - size / 2) > np.maximum(size / 2 - EDGE_MARGIN, abs(mirrored_position - size / 2)),
        mirrored_position,
        position,
    )

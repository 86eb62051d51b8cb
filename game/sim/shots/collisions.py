"""Swept collision of each shot's last movement against enemies, and resolution of the contacts."""

from typing import NamedTuple

import numpy as np

from game.content.records.cards import TriggerEvent
from game.content.records.shots import ShotFeature
from game.core.arrays import (
    F32,
    HALF,
    ONE,
    ONE_I32,
    ZERO_I32,
    Rows,
    argsort_stable,
    compute_run_ranks,
    create_constant,
    find_rows,
    gather,
    has_nonzero,
    is_in_sorted,
)
from game.core.parallel import map_blocks
from game.core.spatial.grid import Segments
from game.core.vectors import compute_length, compute_squared_length, sweep_circles
from game.sim.shots.damage import apply_shot_hits
from game.sim.shots.explosions import explode_shots
from game.sim.shots.launching import release_payloads
from game.sim.shots.overload import limit_collision_work
from game.sim.shots.wall_collisions import find_wall_hits, stop_at_walls
from game.sim.state.battle import Battle
from game.sim.state.events import BeamEvents
from game.sim.state.shot_specs import TRIGGER_FEATURES
from game.sim.state.tick_context import TickContext

CONSUMED_TICK = -1
"""The `expiry_tick` of a shot that a hit has consumed."""

BLOCK_SIZE = 131_072
"""Larger blocks exceed the CPU cache, and smaller ones make threads wait for the GIL."""
MAX_SHOTS_PER_BEAM = 256
"""With more shots per beam, narrowing every query to a segment costs more than it saves."""

_TIME_RESOLUTION, _TIME_KEY_COUNT = create_constant(65535), create_constant(65536, np.intp)
_NO_ROWS = np.zeros(0, np.intp)
_NO_WALL_HITS = _NO_ROWS, np.zeros(0, np.float32)


class Contacts(NamedTuple):
    shot: Rows
    enemy: Rows
    time: F32

    def take_rows(self, rows: Rows) -> Contacts:
        return Contacts(gather(self.shot, rows), gather(self.enemy, rows), gather(self.time, rows))


def compute_query_radius(speed: F32, radius: F32) -> F32:
    """Return the radius of the circle that contains each shot's last movement."""
    query_radius: F32 = speed * HALF
    query_radius += radius
    return query_radius


def find_contacts(battle: Battle, context: TickContext) -> Contacts:
    """Return the shot-enemy contacts, sorted by shot and then by time of impact."""
    query_radius = compute_query_radius(battle.shots.speed, battle.shots.radius)
    queries = context.enemy_index.prepare_queries(query_radius)
    uses_segments = battle.specs.has_feature(ShotFeature.BEAM) and (
        np.count_nonzero(gather(battle.specs.beam, battle.shots.spec)) * MAX_SHOTS_PER_BEAM
        >= len(query_radius)
    )

    def find_block_contacts(rows: slice) -> Contacts:
        shots = battle.shots.select_block(rows)
        segments = Segments(shots.vx, shots.vy, shots.radius) if uses_segments else None
        shot, enemy, dx, dy = queries.find_nearby(
            shots.x - shots.vx * HALF, shots.y - shots.vy * HALF, query_radius[rows], segments
        )
        radius = gather(shots.radius, shot) + gather(battle.enemies.radius, enemy)
        hits, time = sweep_circles(dx, dy, gather(shots.vx, shot), gather(shots.vy, shot), radius)
        shot = gather(shot, hits)
        order = argsort_stable(shot * _TIME_KEY_COUNT + (time * _TIME_RESOLUTION).astype(np.intp))
        if rows.start:
            shot += rows.start
        return Contacts(gather(shot, order), gather(enemy, gather(hits, order)), gather(time, order))

    blocks = map_blocks(find_block_contacts, len(query_radius), BLOCK_SIZE)
    if context.separation_task:
        # The pool threads are idle while this one resolves the contacts.
        context.separation_task.start()
    return blocks[0] if len(blocks) == 1 else Contacts(*map(np.concatenate, zip(*blocks, strict=True)))


def collide_shots(battle: Battle, context: TickContext) -> None:
    shots, specs = battle.shots, battle.specs
    if not shots:
        return
    limit_collision_work(battle)
    beams = find_rows(gather(specs.beam, shots.spec)) if specs.has_feature(ShotFeature.BEAM) else _NO_ROWS
    start = (shots.x[beams] - shots.vx[beams], shots.y[beams] - shots.vy[beams]) if len(beams) else None
    blocked_rows, wall_fraction = _find_blocked_shots(battle, context)
    if battle.enemies and len(
        (
            contacts := _filter_contacts(battle, find_contacts(battle, context), blocked_rows, wall_fraction)
        ).shot
    ):
        stopped_rows = _resolve_contacts(battle, context, contacts)
        if len(blocked_rows):
            is_continuing = ~is_in_sorted(stopped_rows, blocked_rows)
            blocked_rows, wall_fraction = (
                blocked_rows.compress(is_continuing),
                wall_fraction.compress(is_continuing),
            )
    if context.arena and len(blocked_rows):
        stop_at_walls(battle, context, context.arena, blocked_rows, wall_fraction)
        consume_bounce(battle, blocked_rows)
    if start:
        element = specs.element.take(shots.spec.take(beams))
        context.events.beams.append(
            BeamEvents(*start, shots.x[beams], shots.y[beams], shots.radius[beams], element)
        )


def trigger_payloads(battle: Battle, trigger: TriggerEvent, rows: Rows) -> None:
    """Release the payloads that wait for `trigger` at the current positions of the shot `rows`."""
    shots = battle.shots
    if battle.specs.has_feature(TRIGGER_FEATURES[trigger]):
        release_payloads(
            battle, trigger, rows, shots.x.take(rows), shots.y.take(rows), shots.ignored_enemy_id.take(rows)
        )


def consume_bounce(battle: Battle, rows: Rows) -> None:
    """Consume one bounce of the shot `rows` that hit a wall. Shots with no bounce left expire."""
    shots = battle.shots
    shots.bounce[rows] = bounce = shots.bounce[rows] - ONE_I32
    is_stopped = bounce < ZERO_I32
    stopped_rows, bounced_rows = rows[is_stopped], rows[~is_stopped]
    shots.expiry_tick[stopped_rows] = np.minimum(shots.expiry_tick[stopped_rows], battle.tick)
    if not len(bounced_rows):
        return
    if battle.specs.has_feature(ShotFeature.BEAM):
        beams = battle.specs.beam.take(shots.spec.take(bounced_rows)) & (
            shots.expiry_tick.take(bounced_rows) != CONSUMED_TICK
        )
        shots.expiry_tick[bounced_rows.compress(beams)] = battle.tick + 1
    trigger_payloads(battle, "bounce", bounced_rows)


def _find_blocked_shots(battle: Battle, context: TickContext) -> tuple[Rows, F32]:
    """Return the rows of the shots that hit a wall, and the time of impact of each.

    Orbiting, returning and ghost shots ignore walls.
    """
    shots, specs = battle.shots, battle.specs
    if not context.arena:
        return _NO_WALL_HITS
    rows, wall_fraction = find_wall_hits(context.arena, shots, shots.speed)
    if specs.has_feature(ShotFeature.ORBIT, ShotFeature.RECALL, ShotFeature.GHOST):
        is_stopped = ~((specs.orbit > 0) | specs.recall | specs.ghost).take(shots.spec.take(rows))
        return rows.compress(is_stopped), wall_fraction.compress(is_stopped)
    return rows, wall_fraction


def _filter_contacts(battle: Battle, contacts: Contacts, blocked_rows: Rows, wall_fraction: F32) -> Contacts:
    """Exclude ghost shots, and enemies that are behind a wall, ignored or already hit."""
    shots = battle.shots
    enemy_id = gather(battle.enemies.id, contacts.enemy)
    is_excluded = gather(shots.ignored_enemy_id, contacts.shot) == enemy_id
    if battle.specs.has_feature(ShotFeature.GHOST):
        is_excluded |= battle.specs.ghost.take(gather(shots.spec, contacts.shot))
    if len(blocked_rows):
        limit = np.ones(len(shots), np.float32)
        limit[blocked_rows] = wall_fraction
        is_excluded |= contacts.time > gather(limit, contacts.shot)
    if battle.hit_history:
        is_excluded |= battle.hit_history.has_pairs(gather(shots.id, contacts.shot), enemy_id)
    return contacts.take_rows(find_rows(~is_excluded)) if has_nonzero(is_excluded) else contacts


def _resolve_contacts(battle: Battle, context: TickContext, contacts: Contacts) -> Rows:
    """Apply `contacts` and return the rows of the stopped shots.

    A shot uses its pierces first, then its bounces, and is then consumed.
    """
    shots = battle.shots
    remaining_pierce = gather(shots.pierce, contacts.shot) - compute_run_ranks(contacts.shot)
    hit_indices = find_rows(remaining_pierce >= 0)
    (shot, enemy, time), is_stopped = (
        contacts.take_rows(hit_indices),
        gather(remaining_pierce, hit_indices) == 0,
    )
    vx, vy, remaining_time = gather(shots.vx, shot), gather(shots.vy, shot), ONE - time
    x, y = gather(shots.x, shot) - vx * remaining_time, gather(shots.y, shot) - vy * remaining_time
    hit_enemy_ids = gather(battle.enemies.id, enemy)

    is_piercing, is_bouncing = ~is_stopped, is_stopped & (gather(shots.bounce, shot) > ZERO_I32)
    is_continuing = is_piercing | is_bouncing
    if has_continuing_shots := has_nonzero(is_continuing):
        indices = find_rows(is_continuing)
        battle.hit_history.record_hits(
            gather(shots.id, gather(shot, indices)), gather(hit_enemy_ids, indices)
        )
        np.subtract.at(shots.pierce, shot.compress(is_piercing), ONE_I32)
    apply_shot_hits(battle, context, shot, enemy, gather(shots.weight, shot), (x, y), (vx, vy))
    explode_shots(battle, context, shot, x, y, direct_hit_rows=enemy)

    stopped_rows = consumed_rows = shot
    if has_continuing_shots:
        indices, consumed_rows = find_rows(is_stopped), shot.compress(~is_continuing)
        stopped_rows, x, y, hit_enemy_ids = shot[indices], x[indices], y[indices], hit_enemy_ids[indices]
    shots.x[stopped_rows], shots.y[stopped_rows] = x, y
    shots.ignored_enemy_id[stopped_rows] = hit_enemy_ids
    shots.expiry_tick[consumed_rows] = CONSUMED_TICK
    if has_continuing_shots and len(indices := find_rows(is_bouncing)):
        _ricochet_shots(battle, context, shot[indices], enemy[indices])
    return stopped_rows


def _ricochet_shots(battle: Battle, context: TickContext, rows: Rows, hit_rows: Rows) -> None:
    """Redirect `rows` towards a nearby enemy that they have not hit.

    If there is none, a shot is deflected and a beam ends.
    """
    shots, enemies = battle.shots, battle.enemies
    x, y = shots.x.take(rows), shots.y.take(rows)
    neighbour_rows = context.enemy_index.prepare_neighbour_queries().find_neighbours(x, y)
    distance = compute_squared_length(enemies.x.take(neighbour_rows) - x, enemies.y.take(neighbour_rows) - y)
    is_already_hit = battle.hit_history.has_pairs(
        np.broadcast_to(shots.id.take(rows), neighbour_rows.shape), enemies.id.take(neighbour_rows)
    )
    distance[is_already_hit | (neighbour_rows < 0)] = np.inf
    nearest = distance.argmin(axis=0), np.arange(len(rows))
    has_target = np.isfinite(distance[nearest])

    target_rows = np.where(has_target, neighbour_rows[nearest], hit_rows)
    dx, dy = enemies.x.take(target_rows) - x + np.float32(0.1), enemies.y.take(target_rows) - y
    scale = shots.speed.take(rows) / compute_length(dx, dy) * np.where(has_target, 1, -1)
    shots.vx[rows], shots.vy[rows] = dx * scale, dy * scale
    shots.bounce[rows] -= 1
    beam = battle.specs.beam.take(shots.spec.take(rows))
    shots.expiry_tick[rows.compress(beam)] = np.where(
        has_target.compress(beam), battle.tick + 1, CONSUMED_TICK
    )
    trigger_payloads(battle, "bounce", rows)

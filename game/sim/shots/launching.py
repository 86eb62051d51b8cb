"""Launches volleys that a wand casts, a minion fires or a payload releases."""

from math import radians
from typing import NamedTuple

import numpy as np

from game.content.records.cards import TriggerEvent
from game.content.records.shots import ShotFeature
from game.core.arrays import (
    ZERO,
    Array,
    Rows,
    argsort_stable,
    compute_run_ranks,
    expand_ranges,
    find_rows,
    gather,
    has_nonzero,
    mark_run_starts,
)
from game.core.vectors import normalize_vectors, rotate_vectors
from game.sim.combat.merging import MAX_WEIGHT, sample_groups
from game.sim.state.battle import Battle
from game.sim.state.shot_specs import TRIGGER_FEATURES, TRIGGERS, DamageSource
from game.sim.state.tick_context import TickContext
from game.wands.shots import NO_INDEX, Volley

CAST_LANE_ANGLE, PAYLOAD_LANE_ANGLE = radians(3.5), radians(24)
MIN_LAUNCH_CAPACITY = 64
"""One launch may add this many shots even at the shot limit, which bounds the merge ratio."""

SPEC_COMPACTION_THRESHOLD = 2048
COMPACTION_INTERVAL_TICKS = 30


class Muzzles(NamedTuple):
    """The start positions and unit directions of shots."""

    x: Array
    y: Array
    dx: Array
    dy: Array
    weight: Array
    ignored_enemy_id: Array
    distance: Array
    """The distance to the target, at which blinking shots start."""

    @staticmethod
    def from_targets(x: Array, y: Array, to_x: Array, to_y: Array) -> Muzzles:
        dx, dy = to_x - x, to_y - y
        # A target at the muzzle's exact position still needs a direction.
        dx = np.where((dx == 0) & (dy == 0), 0.1, dx)
        distance = np.sqrt(dx * dx + dy * dy)
        return Muzzles(
            x, y, dx / distance, dy / distance, np.ones(len(x)), np.zeros(len(x), np.uint32), distance
        )

    def take_rows(self, rows: Rows) -> Muzzles:
        return Muzzles._make([column[rows] for column in self])


def launch_volley(
    battle: Battle, volley: Volley, muzzles: Muzzles, source: DamageSource = DamageSource.WANDS
) -> None:
    span = battle.specs.intern_volley(volley, source)
    first_spec, count = np.array(span)[:, None].repeat(len(muzzles.x), axis=1)
    launch_specs(battle, first_spec, count, muzzles, CAST_LANE_ANGLE)


def launch_specs(
    battle: Battle, first_spec: Array, count: Array, muzzles: Muzzles, lane_angle: float
) -> None:
    """Fire, from each muzzle, the volley in spec rows `first_spec` to `first_spec + count`."""
    specs = battle.specs
    capacity = max(battle.max_shots - len(battle.shots), MIN_LAUNCH_CAPACITY)
    if (requested_count := int(count.sum())) > capacity:
        # The end row identifies a volley. The first row does not, since an empty volley starts at row 0.
        retained_indices, muzzles = _merge_equal_muzzles(
            battle, first_spec + count, muzzles, -(-requested_count // capacity)
        )
        first_spec, count = first_spec.take(retained_indices), count.take(retained_indices)
    parent, spec = expand_ranges(first_spec, count)
    muzzles = muzzles.take_rows(parent)
    if len(spec) > capacity:
        retained_indices, muzzles = _merge_equal_muzzles(
            battle, specs.canonical_row.take(spec), muzzles, -(-len(spec) // capacity)
        )
        spec = spec.take(retained_indices)
    lane = specs.lane.take(spec) * lane_angle
    if specs.has_feature(ShotFeature.BLINK):
        # Blinking shots start at the target distance along their lanes, so that they do not coincide.
        blink_distance = specs.blink.take(spec) * muzzles.distance
        dx, dy = rotate_vectors(muzzles.dx, muzzles.dy, lane)
        muzzles = muzzles._replace(x=muzzles.x + dx * blink_distance, y=muzzles.y + dy * blink_distance)
    angle = lane + specs.angle[spec] + specs.spread[spec] * battle.rng.sample_uniform(len(spec), -0.5, 0.5)
    dx, dy = rotate_vectors(muzzles.dx, muzzles.dy, angle)
    new_rows = add_shots(battle, spec, muzzles._replace(dx=dx, dy=dy))
    if specs.has_feature(ShotFeature.GHOST) and has_nonzero(muzzles.ignored_enemy_id):
        _detonate_area_payloads(battle, new_rows)


def _detonate_area_payloads(battle: Battle, new_rows: slice) -> None:
    """Expire, on the enemy that released them, the `new_rows` that only deliver a blast or a zone."""
    shots, specs = battle.shots, battle.specs
    is_area_only = specs.ghost & ((specs.blast > 0) | (specs.zone != NO_INDEX))
    is_detonating = is_area_only.take(shots.spec[new_rows]) & (shots.ignored_enemy_id[new_rows] != 0)
    shots.expiry_tick[new_rows][is_detonating] = battle.tick


def add_shots(battle: Battle, spec: Array, muzzles: Muzzles) -> slice:
    """Add one shot per `spec` at `muzzles`, and return their rows. They first move in the next tick."""
    shots, specs = battle.shots, battle.specs
    speed = gather(specs.speed, spec)
    return shots.add(
        len(spec),
        id=shots.allocate_ids(len(spec)),
        spec=spec,
        x=muzzles.x.clip(ZERO, battle.width),
        y=muzzles.y.clip(ZERO, battle.height),
        vx=muzzles.dx * speed,
        vy=muzzles.dy * speed,
        speed=speed,
        radius=gather(specs.radius, spec),
        turn_rate=gather(specs.turn_rate, spec),
        expiry_tick=gather(specs.lifetime, spec) + battle.tick,
        pierce=gather(specs.pierce, spec),
        bounce=gather(specs.bounce, spec),
        is_armed=gather(specs.trigger, spec),
        weight=muzzles.weight,
        ignored_enemy_id=muzzles.ignored_enemy_id,
    )


def find_armed_shots(battle: Battle, trigger: TriggerEvent, rows: Rows) -> Rows:
    """Return the indices into `rows` of the shots whose payload waits for `trigger`."""
    shots = battle.shots
    if not len(indices := find_rows(shots.is_armed[rows])):
        return indices
    return indices.compress(battle.specs.trigger.take(shots.spec[rows[indices]]) == TRIGGERS[trigger])


def release_payloads(
    battle: Battle, trigger: TriggerEvent, rows: Rows, x: Array, y: Array, ignored_enemy_id: Array
) -> None:
    """Release at (`x`, `y`), once per shot, the payloads of the `rows` that wait for `trigger`."""
    shots, specs = battle.shots, battle.specs
    if not specs.has_feature(TRIGGER_FEATURES[trigger]) or not len(
        selected_indices := find_armed_shots(battle, trigger, rows)
    ):
        return
    if len(selected_indices) > 1:
        selected_indices = selected_indices[argsort_stable(rows[selected_indices])]
        selected_indices = selected_indices.compress(mark_run_starts(rows[selected_indices]))
    rows = rows.take(selected_indices)
    shots.is_armed[rows] = False
    weight = shots.weight.take(rows)
    if trigger == "kill" and len(merged_indices := find_rows(weight > 1)):
        # A kill releases the payload of one of the n merged shots. The row then stays armed with
        # probability 1 - 1/n, so that over further kills it releases n payloads on average.
        shots.is_armed[rows.take(merged_indices)] = (
            battle.rng.sample_uniform(len(merged_indices)) * weight.take(merged_indices) >= 1
        )
        weight[merged_indices] = 1
    spec_indices = shots.spec.take(rows)
    dx, dy = normalize_vectors(shots.vx.take(rows), shots.vy.take(rows))
    zero_distance = np.zeros(len(rows), np.float32)
    muzzles = Muzzles(
        x.take(selected_indices),
        y.take(selected_indices),
        dx,
        dy,
        weight,
        ignored_enemy_id.take(selected_indices),
        zero_distance,
    )
    launch_specs(
        battle,
        specs.payload_first.take(spec_indices),
        specs.payload_count.take(spec_indices),
        muzzles,
        PAYLOAD_LANE_ANGLE,
    )


def compact_shot_tables(battle: Battle, _context: TickContext) -> None:
    """Periodically free the specs and hit history entries that no live entity references."""
    if battle.tick % COMPACTION_INTERVAL_TICKS:
        return
    if battle.hit_history:
        battle.hit_history.retain_shots(battle.shots.id)
    if len(battle.specs) > SPEC_COMPACTION_THRESHOLD:
        compact_specs(battle)


def compact_specs(battle: Battle) -> None:
    """Free the volleys that no shot, zone or minion refers to."""
    pools = battle.shots, battle.zones, battle.minions
    row_mapping = battle.specs.retain_rows(np.concatenate([pool.spec for pool in pools]))
    for pool in pools:
        pool.spec = row_mapping.take(pool.spec)


def _merge_equal_muzzles(battle: Battle, keys: Array, muzzles: Muzzles, ratio: int) -> tuple[Rows, Muzzles]:
    """Retain one random muzzle of every `ratio` with equal `keys`, with their summed weight."""
    order = argsort_stable(keys)
    is_first = compute_run_ranks(keys.take(order)) % ratio == 0
    sampled_indices, weight = sample_groups(battle.rng, is_first, muzzles.weight.take(order))
    retained_indices = order.take(sampled_indices)
    return retained_indices, muzzles.take_rows(retained_indices)._replace(
        weight=np.minimum(weight, MAX_WEIGHT)
    )

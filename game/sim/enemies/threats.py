"""The areas that pending attacks will hit, used to draw telegraphs and by bots."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import F64, Array, Bools, Rows, find_rows
from game.sim.enemies.attack_clips import iterate_clip_threats
from game.sim.enemies.behaviours.interface import Hazard, PendingStrikes, ThreatColumns
from game.sim.enemies.behaviours.registry import BEHAVIOURS
from game.sim.enemies.behaviours.shots import HOSTILE_SHOT_RADIUS
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState


class Threats(NamedTuple):
    """Capsules: each is a circle swept from (`x`, `y`) along (`dx`, `dy`), which may be zero."""

    x: Array
    y: Array
    dx: Array
    dy: Array
    radius: Array
    progress: Array
    """From 0 at the start of the telegraph to 1 at the strike."""
    attack: Array


NO_THREATS = Threats._make((*np.zeros((len(Threats._fields) - 1, 0)), np.zeros(0, np.intp)))


def compute_threats(battle: Battle, catalog: Catalog) -> Threats:
    if not (batches := list(_iterate_threat_columns(battle, catalog))):
        return NO_THREATS
    *columns, attack = concatenate_batches(batches)
    return Threats._make((*columns, attack.astype(np.intp)))


def concatenate_batches(batches: Sequence[tuple[Array | float, ...]]) -> F64:
    """Return an array whose first axis is the column. Each batch's scalars are broadcast to its length."""
    lengths = [next(len(column) for column in batch if isinstance(column, np.ndarray)) for batch in batches]
    columns, start = np.empty((len(batches[0]), sum(lengths))), 0
    for batch, length in zip(batches, lengths, strict=True):
        for index, column in enumerate(batch):
            columns[index, start : start + length] = column
        start += length
    return columns


def list_hazards(battle: Battle, catalog: Catalog) -> list[Hazard]:
    return [
        hazard
        for behaviour in BEHAVIOURS
        if behaviour.iterate_hazards
        for hazard in behaviour.iterate_hazards(battle, catalog)
    ]


def get_impact_mask(telegraphs: Threats, catalog: Catalog) -> Bools:
    """Mark the `telegraphs` that hit when they end. The others announce a hazard that arrives later."""
    mask = telegraphs.radius > HOSTILE_SHOT_RADIUS
    for behaviour in BEHAVIOURS:
        if behaviour.has_delayed_impact:
            mask &= behaviour.get_usage(catalog.attack_columns).take(telegraphs.attack) == 0
    return mask


def _iterate_threat_columns(battle: Battle, catalog: Catalog) -> Iterator[ThreatColumns]:
    strike_batches: list[PendingStrikes] = []
    # `AttackState.WAITING` is 0, and most of a crowd is in that state.
    if len(rows := find_rows(battle.enemies.attack_state)):
        if strikes := _find_pending_strikes(battle, catalog, rows):
            strike_batches.append(strikes)
        for threats in iterate_clip_threats(battle, catalog, rows):
            if isinstance(threats, PendingStrikes):
                strike_batches.append(threats)
            else:
                yield threats
    for behaviour in sorted(BEHAVIOURS, key=attrgetter("threat_layer")):
        if behaviour.iterate_launched_threats:
            yield from behaviour.iterate_launched_threats(battle, catalog)
        if behaviour.get_pending_threats is None:
            continue
        for strikes in strike_batches:
            if len(indices := find_rows(behaviour.get_usage(catalog.attack_columns).take(strikes.attack))):
                yield behaviour.get_pending_threats(battle, catalog, strikes.select_rows(indices))


def _find_pending_strikes(battle: Battle, catalog: Catalog, rows: Rows) -> PendingStrikes | None:
    enemies, attacks = battle.enemies, catalog.attack_columns
    state = enemies.attack_state[rows]
    is_leaping = state == AttackState.LEAPING.value
    is_pending = (state == AttackState.WINDING_UP.value) | is_leaping
    is_repeat = (
        (state == AttackState.STRIKING.value)
        & (enemies.remaining_repeats[rows] > 0)
        & (enemies.dash_speed[rows] == 0.0)
    )
    if not len(indices := find_rows(is_pending | is_repeat)):
        return None
    rows, is_leaping, is_pending = rows[indices], is_leaping[indices], is_pending[indices]
    attack = enemies.attack[rows]
    flight_ticks = attacks.leap_ticks.take(attack) * is_pending
    start_tick = enemies.state_start_tick[rows] - is_leaping * attacks.windup_ticks.take(attack)
    progress = (battle.tick - start_tick) / (
        enemies.state_end_tick[rows] + ~is_leaping * flight_ticks - start_tick
    )
    is_relocating = flight_ticks + attacks.blink_distance.take(attack) * is_pending > 0.0
    x = np.where(is_relocating, enemies.aim_x[rows], enemies.x[rows])
    y = np.where(is_relocating, enemies.aim_y[rows], enemies.y[rows])
    return PendingStrikes(
        rows, attack, x, y, enemies.radius[rows], progress, is_relocating, is_repeat[indices]
    )

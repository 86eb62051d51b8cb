"""The spawn director, which refills a wave's horde towards its alive target."""

from math import radians, tau

import numpy as np

from game.content.catalog import Catalog
from game.content.records.hordes import Horde
from game.content.records.waves import Wave
from game.core.arrays import F64, Array
from game.core.clock import TICK_SECONDS
from game.sim.enemies.spawning import spawn_outside_view
from game.sim.state.battle import Battle

BATCH_INTERVAL_TICKS = 10
"""A batch has a fixed cost of about 80 numpy calls, whatever its size."""
FIRST_BATCH_TICK = 1


def refill_horde(battle: Battle, catalog: Catalog, wave: Wave, elapsed_ticks: int) -> None:
    """Spawn a batch if one is due. A battle that was stored without a horde does not gain one."""
    horde, state, rules = wave.horde, battle.horde, catalog.rules.horde
    if not (horde and state) or battle.tick % BATCH_INTERVAL_TICKS != FIRST_BATCH_TICK:
        return
    seconds = elapsed_ticks * TICK_SECONDS
    max_fraction = BATCH_INTERVAL_TICKS * TICK_SECONDS / horde.refill_sec
    if battle.tick == FIRST_BATCH_TICK:
        max_fraction = max(max_fraction, rules.opening_share)
    if not len(kind := _select_kinds(battle, catalog, horde, seconds, max_fraction)):
        return
    # Overtime spawns grant no soul, so a longer wave pays no more.
    wave_fraction = state.enemy_wave_fraction if seconds < wave.duration_sec else 0
    angle = _sample_angles(battle, horde, state.stream_angle, seconds, len(kind))
    spawn_outside_view(battle, catalog, kind, angle, wave_fraction)


def _select_kinds(
    battle: Battle, catalog: Catalog, horde: Horde, seconds: float, max_fraction: float
) -> Array:
    """Return the kind of each enemy to spawn: per kind its deficit, up to `max_fraction` of its target.

    Each kind has its own target, so that durable kinds do not accumulate and displace the others.
    """
    enemies, warnings = battle.enemies, battle.spawn_warnings
    alive_target = horde.compute_alive_target(seconds)
    free_capacity = min(round(alive_target), battle.max_enemies) - len(enemies) - len(warnings)
    if free_capacity <= 0 or not (shares := horde.compute_shares(seconds)):
        return np.zeros(0, np.intp)
    kinds = np.array([catalog.enemies.index(name) for name in shares])
    targets = np.array(list(shares.values())) * alive_target
    alive_counts = np.bincount(np.concatenate((enemies.kind, warnings.kind)), minlength=len(catalog.enemies))
    deficits = np.minimum(np.maximum(targets - alive_counts[kinds], 0), targets * max_fraction)
    # Stochastic rounding keeps the mean rate of a kind that spawns less than once per batch.
    kind = kinds.repeat((deficits + battle.rng.sample_uniform(len(kinds))).astype(np.intp))
    if len(kind) > free_capacity:
        return kind[
            ((np.arange(free_capacity) + battle.rng.next_float()) * len(kind)).astype(np.intp)
            // free_capacity
        ]
    return kind


def _sample_angles(battle: Battle, horde: Horde, start_angle: float, seconds: float, count: int) -> F64:
    stream_samples, offsets = battle.rng.sample_uniform(2 * count).astype(np.float64).reshape(2, count)
    angles: F64 = np.floor(stream_samples * horde.stream_count) * (tau / horde.stream_count)
    angles += offsets * radians(horde.stream_arc)
    angles += start_angle + radians(horde.stream_turn) * seconds
    return angles

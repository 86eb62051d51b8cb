"""Pays out a horde's part of the budget: over time where enemies die, and the rest on victory."""

import numpy as np

from game.content.records.waves import Wave
from game.core.clock import TICK_SECONDS
from game.sim.hero.pickups import drop_gold_and_xp
from game.sim.state.battle import Battle, HordeState
from game.sim.state.events import EnemyBatch
from game.sim.state.tick_context import TickContext


def drop_kill_loot(battle: Battle, context: TickContext, wave: Wave, elapsed_ticks: int) -> None:
    """Count this tick's kills, and drop the loot that has accrued at the position of one of them."""
    if not (state := battle.horde) or not (deaths := context.events.deaths):
        return
    rules = context.catalog.rules.horde
    state.kill_count += sum(len(batch.kind) for batch in deaths)
    payable_fraction = 1 - rules.victory_share
    accrued_fraction = payable_fraction * min(elapsed_ticks * TICK_SECONDS / wave.duration_sec, 1)
    if accrued_fraction - state.paid_fraction > payable_fraction / rules.max_drops:
        _drop_up_to_fraction(battle, context, state, accrued_fraction, deaths[0])


def settle_horde_loot(battle: Battle, wave: Wave, elapsed_ticks: int) -> None:
    """Reduce the horde's loot to its unpaid part plus the kill bonus. Call it once, on victory."""
    if not (state := battle.horde):
        return
    spawn_capacity = wave.horde.compute_spawn_capacity(elapsed_ticks * TICK_SECONDS) if wave.horde else 0
    earned_bonus = int(state.max_bonus_gold * min(state.kill_count / max(spawn_capacity, 1), 1))
    state.gold += earned_bonus - int(state.gold * state.paid_fraction)
    state.xp -= int(state.xp * state.paid_fraction)
    state.paid_fraction, state.max_bonus_gold = 0.0, 0


def drop_victory_loot(battle: Battle, context: TickContext) -> None:
    """Drop the settled loot in proportion to the survivors that despawned on this tick."""
    if not (state := battle.horde) or state.paid_fraction == 1:
        return
    despawns = [batch for batch in context.events.despawns if len(batch.kind)]
    despawn_count, hero = sum(len(batch.kind) for batch in despawns), battle.player.hero
    if despawns:
        unpaid_fraction = (
            (1 - state.paid_fraction) * len(battle.enemies) / (len(battle.enemies) + despawn_count)
        )
        _drop_up_to_fraction(battle, context, state, 1 - unpaid_fraction, despawns[0])
    elif not battle.enemies:
        source = EnemyBatch(np.zeros(1, np.int32), *np.array([[hero.x], [hero.y]], np.float32))
        _drop_up_to_fraction(battle, context, state, 1.0, source)


def _drop_up_to_fraction(
    battle: Battle, context: TickContext, state: HordeState, fraction: float, sources: EnemyBatch
) -> None:
    """Raise `state.paid_fraction` to `fraction`, and drop the difference at one of `sources`."""
    gold, xp = (int(total * fraction) - int(total * state.paid_fraction) for total in (state.gold, state.xp))
    state.paid_fraction = fraction
    index = int(battle.rng.next_float() * len(sources.x))
    drop_gold_and_xp(battle, context, sources.x.item(index), sources.y.item(index), gold, xp)

"""Pickups: dropping, merging, attraction to the hero and collection."""

import numpy as np

from game.content.records.perks import Consumable
from game.core.arrays import ONE, ZERO, Rows, argsort_stable, create_constant, find_rows, mark_run_starts
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.vectors import compute_length
from game.sim.hero.vitals import heal_hero
from game.sim.queries.terrain import find_open_positions
from game.sim.state.battle import Battle, PlayerState, ReactionState
from game.sim.state.events import PickupEvent
from game.sim.state.pools import Loot
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext

DROP_SCATTER = 14.0
MAX_BOUNTY_PICKUPS, BOUNTY_SCATTER = 24, 90
INITIAL_SPEED, ACCELERATION = create_constant(3), create_constant(0.6)
MERGE_THRESHOLD = 300
MERGE_CELL_SIZE = 48
MERGE_INTERVAL_TICKS = 20


def drop_loot(battle: Battle, context: TickContext, dead_rows: Rows) -> None:
    enemies, rules = battle.enemies, context.catalog.rules.battle
    prize = enemies.prize[dead_rows]
    # One row each for gold, xp and prizes, and one column per dead enemy.
    values = np.array((enemies.gold[dead_rows], enemies.xp[dead_rows], np.sign(prize)))
    category, dead_index = drops = values.nonzero()
    if not len(category):
        return
    loot = np.empty_like(values)
    loot[0], loot[1], loot[2] = Loot.GOLD.value, Loot.XP.value, prize
    lifetimes = rules.gold_lifetime_sec, rules.xp_lifetime_sec, rules.prize_lifetime_sec
    expiry_ticks = np.array([battle.tick + seconds_to_ticks(seconds) for seconds in lifetimes])
    offsets = np.concatenate(
        [
            battle.rng.sample_uniform(2 * count, -DROP_SCATTER, DROP_SCATTER).reshape(2, count)
            for count in np.bincount(category).tolist()
        ],
        axis=1,
    )
    rows = dead_rows[dead_index]
    x, y = find_open_positions(
        battle, context.arena, enemies.x[rows] + offsets[0], enemies.y[rows] + offsets[1]
    )
    battle.pickups.add(
        len(rows),
        loot=loot[drops],
        value=values[drops],
        x=x,
        y=y,
        spawn_tick=battle.tick,
        expiry_tick=expiry_ticks[category],
    )


def drop_gold_and_xp(battle: Battle, context: TickContext, x: float, y: float, gold: int, xp: int) -> None:
    """Drop one pickup near (`x`, `y`) for each of `gold` and `xp` that is positive."""
    rules = context.catalog.rules.battle
    drops = [
        (loot.value, value, battle.tick + seconds_to_ticks(lifetime_seconds))
        for loot, value, lifetime_seconds in (
            (Loot.GOLD, gold, rules.gold_lifetime_sec),
            (Loot.XP, xp, rules.xp_lifetime_sec),
        )
        if value > 0
    ]
    if not drops:
        return
    kinds, values, expiry_ticks = np.array(drops).T
    dx, dy = battle.rng.sample_uniform(2 * len(drops), -DROP_SCATTER, DROP_SCATTER).reshape(2, -1)
    drop_x, drop_y = find_open_positions(battle, context.arena, x + dx, y + dy)
    battle.pickups.add(
        len(drops),
        loot=kinds,
        value=values,
        x=drop_x,
        y=drop_y,
        spawn_tick=battle.tick,
        expiry_tick=expiry_ticks,
    )


def drop_bounty(battle: Battle, x: float, y: float) -> None:
    """Drop the gold and xp of all pending spawns, so that an early boss kill loses no reward."""
    pending_pools = battle.spawn_schedule, battle.spawn_warnings
    for loot, total_value in (
        (Loot.GOLD, sum(int(pool.gold.sum()) for pool in pending_pools)),
        (Loot.XP, sum(int(pool.xp.sum()) for pool in pending_pools)),
    ):
        if pickup_count := min(total_value, MAX_BOUNTY_PICKUPS):
            dx, dy = battle.rng.sample_uniform(2 * pickup_count, -BOUNTY_SCATTER, BOUNTY_SCATTER).reshape(
                2, pickup_count
            )
            value = (total_value + np.arange(pickup_count)) // pickup_count
            battle.pickups.add(
                pickup_count,
                loot=loot,
                value=value,
                x=x + dx,
                y=y + dy,
                spawn_tick=battle.tick,
                expiry_tick=NEVER_TICK,
            )


@player_system
def update_pickups(battle: Battle, player: PlayerState, context: TickContext) -> None:
    pickups, hero = battle.pickups, player.hero
    if not pickups:
        return
    if len(pickups) > MERGE_THRESHOLD and battle.tick % MERGE_INTERVAL_TICKS == 0:
        _merge_pickups(battle)
    x, y, speed = pickups.x, pickups.y, pickups.speed
    dx, dy = hero.x - x, hero.y - y
    distance = compute_length(dx, dy)
    if len(nearby_rows := find_rows(distance < player.stats["pickup_radius"])):
        attract_pickups(battle, nearby_rows)
    if len(moving_rows := find_rows(speed > ZERO)):
        speed[moving_rows] += ACCELERATION
    fraction = speed / distance
    if len(arrived_rows := find_rows(fraction >= ONE)):
        fraction[arrived_rows] = 1.0
    x += np.multiply(dx, fraction, out=pickups.step_x)
    y += np.multiply(dy, fraction, out=pickups.step_y)
    if len(arrived_rows):
        collect_pickups(battle, player, context, arrived_rows)
    pickups.remove(find_rows(pickups.expiry_tick <= battle.tick))


def attract_pickups(battle: Battle, rows: Rows) -> None:
    """Start moving the pickup `rows` towards the hero, and disable their expiry."""
    battle.pickups.speed[rows] = np.maximum(battle.pickups.speed[rows], INITIAL_SPEED)
    battle.pickups.expiry_tick[rows] = NEVER_TICK


def collect_pickups(battle: Battle, player: PlayerState, context: TickContext, rows: Rows) -> None:
    pickups = battle.pickups
    kinds = pickups.loot.take(rows)
    totals, pickup_count = np.bincount(kinds, pickups.value.take(rows), len(Loot)), np.bincount(kinds)
    for loot in find_rows(pickup_count).tolist():
        context.events.pickups.append(PickupEvent(loot, int(totals[loot]), int(pickup_count[loot])))
        if loot >= Loot.CONSUMABLE:
            for _ in range(int(totals[loot])):
                use_consumable(player, context.catalog.consumables.records[loot - Loot.CONSUMABLE])
    heal_hero(
        player,
        float(totals[Loot.HEART]) * context.catalog.rules.battle.heart_heals * player.stats["max_health"],
    )
    pickups.remove(rows)


def use_consumable(player: PlayerState, consumable: Consumable) -> None:
    player.reaction_states.append(ReactionState(consumable.use, consumable.sprite))


def _merge_pickups(battle: Battle) -> None:
    """Merge pickups of one kind in each grid cell, with the summed value and the latest expiry."""
    pickups = battle.pickups
    column, row = (pickups.x / MERGE_CELL_SIZE).astype(np.intp), (pickups.y / MERGE_CELL_SIZE).astype(np.intp)
    keys = (row << 16 | column) << 16 | pickups.loot
    order = argsort_stable(keys)
    is_first = mark_run_starts(keys.take(order))
    retained_rows, group_starts = order.compress(is_first), find_rows(is_first)
    pickups.value[retained_rows] = np.add.reduceat(pickups.value.take(order), group_starts)
    pickups.expiry_tick[retained_rows] = np.maximum.reduceat(pickups.expiry_tick.take(order), group_starts)
    pickups.speed[retained_rows] = np.maximum.reduceat(pickups.speed.take(order), group_starts)
    pickups.remove(order.compress(~is_first))

"""Evaluates the reactions of passives, consumables and hero traits to the current tick's events."""

from functools import cached_property
from math import inf

import numpy as np

from game.content.records.perks import Reaction, ReactionEvent
from game.core.arrays import Array, sum_in_order
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.sim.hero.pickups import attract_pickups
from game.sim.hero.timed_effects import refresh_stats
from game.sim.hero.vitals import heal_hero
from game.sim.queries.targeting import TargetQuery
from game.sim.shots.launching import Muzzles, launch_volley
from game.sim.state.battle import Battle, PlayerState, ReactionState
from game.sim.state.pools import Loot
from game.sim.state.shot_specs import DamageSource
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext
from game.wands.casting import cast_standalone_deck

POLL_INTERVAL_TICKS = 6
"""The interval at which a `while` condition is evaluated."""

MAX_TRIGGERS_PER_TICK = 8
"""The maximum number of times that one reaction fires in a tick, regardless of the event count."""

LOOT_BY_TRIGGER: dict[ReactionEvent, Loot] = {"gold": Loot.GOLD, "xp": Loot.XP, "heart": Loot.HEART}


@player_system
def update_reactions(battle: Battle, player: PlayerState, context: TickContext) -> None:
    if not player.reaction_states:
        return
    evaluator = _ReactionEvaluator(battle, player, context)
    for reaction_state in player.reaction_states:
        if reaction_state.ready_tick <= battle.tick and (
            count := evaluator.count_triggers(reaction_state.reaction.on)
        ):
            evaluator.evaluate_reaction(reaction_state, count)
    boost_indices = [
        index
        for index, reaction_state in enumerate(player.reaction_states)
        if reaction_state.boost_end_tick > battle.tick
    ]
    if boost_indices != player.boost_indices:
        player.boost_indices = boost_indices
        refresh_stats(player, context.catalog)


class _ReactionEvaluator:
    def __init__(self, battle: Battle, player: PlayerState, context: TickContext) -> None:
        self._battle, self._player, self._context = battle, player, context

    def count_triggers(self, trigger: ReactionEvent) -> float:
        events = self._context.events
        match trigger:
            case "hit":
                return sum(sum_in_order(hits.proc.astype(float) * hits.weight) for hits in events.hits)
            case "crit":
                return sum(
                    sum_in_order(hits.proc.astype(float) * hits.weight * hits.is_crit) for hits in events.hits
                )
            case "kill":
                return sum(len(deaths.x) for deaths in events.deaths)
            case "hurt":
                return events.count_cues("hero_hurt")
            case "dodge" | "parry":
                return events.count_cues(trigger)
            case "gold" | "xp" | "heart":
                return sum(
                    event.pickup_count for event in events.pickups if event.loot == LOOT_BY_TRIGGER[trigger]
                )
            case "while":
                return self._battle.tick % POLL_INTERVAL_TICKS == 0
            case "time":
                return bool(self._battle.enemies)
        return 1

    def evaluate_reaction(self, reaction_state: ReactionState, count: float) -> None:
        battle, player, reaction = self._battle, self._player, reaction_state.reaction
        if reaction.only_if and not reaction.only_if.is_satisfied(self._target_query.create_caster().sensors):
            return
        completed_count, reaction_state.trigger_count = divmod(
            reaction_state.trigger_count + count, reaction.every
        )
        if not completed_count:
            return
        cooldown_seconds = reaction.cooldown_sec
        if reaction.on == "kill" and battle.horde:
            cooldown_seconds = max(cooldown_seconds, self._context.catalog.rules.horde.kill_cooldown_sec)
        trigger_count = 1 if cooldown_seconds else min(int(completed_count), MAX_TRIGGERS_PER_TICK)
        reaction_state.ready_tick = (
            NEVER_TICK if reaction.on == "start" else battle.tick + seconds_to_ticks(cooldown_seconds)
        )
        if reaction.boost:
            reaction_state.boost_end_tick = battle.tick + (
                seconds_to_ticks(reaction.boost_sec) or POLL_INTERVAL_TICKS + 1
            )
        heal_hero(player, reaction.heal * trigger_count)
        if reaction.shield_sec:
            player.hero.invulnerable_end_tick = max(
                player.hero.invulnerable_end_tick, battle.tick + seconds_to_ticks(reaction.shield_sec)
            )
        if reaction.gathers:
            attract_pickups(battle, np.arange(len(battle.pickups)))
        if reaction.cast:
            launch_volley(
                battle,
                cast_standalone_deck(self._target_query.create_caster(), reaction.cast),
                self._build_muzzles(reaction, trigger_count),
                DamageSource.OTHER,
            )
        if reaction.on != "while":
            self._context.events.reactions.append(reaction_state.sprite)

    @cached_property
    def _target_query(self) -> TargetQuery:
        return TargetQuery(self._battle, self._player, self._context.catalog)

    def _build_muzzles(self, reaction: Reaction, trigger_count: int) -> Muzzles:
        """Return muzzles at the hit enemies facing outwards, or at the hero facing the target."""
        hero = self._player.hero
        if reaction.on in ("hit", "crit", "kill"):
            # One row of hits may count many times, through its weight or its `proc`.
            x, y = self._get_event_positions(reaction.on)
            indices = np.arange(trigger_count) % len(x) + max(len(x) - trigger_count, 0)
            x, y = x[indices], y[indices]
            return Muzzles.from_targets(x, y, 2.0 * x - hero.x, 2.0 * y - hero.y)._replace(
                distance=np.zeros(len(x))
            )
        target = self._target_query.select_target(inf)
        aim = (
            (hero.x + 100, hero.y)
            if target is None
            else self._target_query.predict_aim_point(target, hero.x, hero.y, inf)
        )
        return Muzzles.from_targets(
            *np.array([hero.x, hero.y, *aim], np.float32)[:, None].repeat(trigger_count, axis=1)
        )

    def _get_event_positions(self, trigger: ReactionEvent) -> tuple[Array, Array]:
        events = self._context.events
        batches = events.deaths if trigger == "kill" else events.hits
        x, y = np.concatenate([batch.x for batch in batches]), np.concatenate([batch.y for batch in batches])
        if trigger != "crit":
            return x, y
        is_crit = np.concatenate([hits.is_crit for hits in events.hits])
        return x[is_crit], y[is_crit]

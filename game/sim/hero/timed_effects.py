"""Timed effects on the hero: application, periodic updates and expiry."""

from game.content.catalog import Catalog
from game.content.records.moves import TimedEffect
from game.content.records.stats import compute_stats
from game.core.clock import seconds_to_ticks
from game.sim.hero.vitals import add_resources, damage_hero, emit_cue, heal_hero
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import HeroDamageCause
from game.sim.state.hero import ActiveEffect
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext


def apply_effect(battle: Battle, player: PlayerState, context: TickContext, name: str, source: str) -> None:
    hero, table = player.hero, context.catalog.timed_effects
    effect = table[name]
    immune_tags = set(player.immune_tags).union(*(table[other.effect].immune_to for other in hero.effects))
    if immune_tags.intersection(effect.tags):
        return
    _cleanse_effects(player, context, effect.immune_to)
    active_effect = next((other_effect for other_effect in hero.effects if other_effect.effect == name), None)
    if active_effect is None:
        emit_cue(player, context, "effect_applied", name)
        if effect.duration_sec <= 0:
            _apply_effect_tick(battle, player, context, effect, 1)
            return
        hero.effects.append(
            active_effect := ActiveEffect(name, [], battle.tick + seconds_to_ticks(effect.interval_sec), 0)
        )
    active_effect.expiry_tick = battle.tick + seconds_to_ticks(effect.duration_sec)
    adds_stack = effect.stacks_per == "application" or source not in active_effect.sources
    if adds_stack and len(active_effect.sources) < effect.max_stacks:
        active_effect.sources.append(source)
        refresh_stats(player, context.catalog)


@player_system
def update_timed_effects(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero = player.hero
    if not hero.effects:
        return
    _cleanse_effects(player, context, player.immune_tags)
    for active_effect in hero.effects:
        if active_effect.due_tick <= battle.tick and hero.health > 0:
            effect = context.catalog.timed_effects[active_effect.effect]
            active_effect.due_tick += seconds_to_ticks(effect.interval_sec)
            _apply_effect_tick(battle, player, context, effect, len(active_effect.sources))
    _remove_effects(
        player,
        context,
        [active_effect for active_effect in hero.effects if active_effect.expiry_tick <= battle.tick],
    )


def refresh_stats(player: PlayerState, catalog: Catalog) -> None:
    changes = [*player.stat_changes]
    for index in player.boost_indices:
        changes += player.reaction_states[index].reaction.boost
    for active_effect in player.hero.effects:
        changes += catalog.timed_effects[active_effect.effect].changes * len(active_effect.sources)
    player.stats = compute_stats(catalog.stats, changes)
    heal_hero(player, 0)
    add_resources(player)


def _apply_effect_tick(
    battle: Battle, player: PlayerState, context: TickContext, effect: TimedEffect, stacks: int
) -> None:
    health = stacks * effect.health * player.stats["max_health"]
    if health < 0:
        damage_hero(battle, player, context, -health, HeroDamageCause(effect=effect.id))
    else:
        heal_hero(player, health)
    if effect.true_damage and player.hero.health > 0:
        damage_hero(
            battle,
            player,
            context,
            stacks * effect.true_damage,
            HeroDamageCause(effect=effect.id),
            ignores_shield=True,
        )
    shield = effect.shield * player.stats["max_shield"]
    add_resources(player, stacks * shield, stacks * effect.soul, stacks * effect.spirit)


def _cleanse_effects(player: PlayerState, context: TickContext, tags: tuple[str, ...]) -> None:
    """Remove the active effects that have one of `tags`."""
    table = context.catalog.timed_effects
    _remove_effects(
        player,
        context,
        [effect for effect in player.hero.effects if any(tag in table[effect.effect].tags for tag in tags)],
    )


def _remove_effects(player: PlayerState, context: TickContext, expired_effects: list[ActiveEffect]) -> None:
    for active_effect in expired_effects:
        player.hero.effects.remove(active_effect)
        emit_cue(player, context, "effect_expired", active_effect.effect)
        refresh_stats(player, context.catalog)

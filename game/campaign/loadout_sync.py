"""Synchronises a running battle with a changed build."""

from dataclasses import replace

from game.campaign.state import Run
from game.campaign.waves.setup import prepare_battle
from game.content.catalog import Catalog
from game.core.random import RandomStream
from game.sim.hero.timed_effects import refresh_stats
from game.sim.state.battle import Battle, ReactionState


def sync_loadout(run: Run, catalog: Catalog, battle: Battle) -> None:
    """Apply the run's build to `battle`.

    Unchanged wands and reactions keep their timers, and the hero keeps the same health fraction.
    """
    # `prepare_battle` distributes loot, which must not advance the run's `drop_rng`.
    new_battle = prepare_battle(replace(run, drop_rng=RandomStream()), catalog)
    if (max_health := new_battle.player.stats["max_health"]) != battle.player.stats["max_health"]:
        battle.player.hero.health = (
            min(battle.player.hero.health / battle.player.stats["max_health"], 1) * max_health
        )
    battle.player.stat_changes, battle.player.stats, battle.player.boost_indices = (
        new_battle.player.stat_changes,
        new_battle.player.stats,
        [],
    )
    battle.player.enchants, battle.player.target_priority, battle.player.hero.weapons = (
        new_battle.player.enchants,
        new_battle.player.target_priority,
        new_battle.player.hero.weapons,
    )
    battle.player.immune_tags = new_battle.player.immune_tags
    battle.player.hero.set_ability_grants(new_battle.player.hero.ability_grants)
    battle.player.hero.shield = min(battle.player.hero.shield, new_battle.player.hero.shield)
    if battle.player.active_wand != new_battle.player.active_wand:
        battle.player.active_wand = battle.player.hero.form = new_battle.player.active_wand
    previous_wands = dict(enumerate(battle.player.wands))
    battle.player.wands = [
        previous_wands[index] if index in previous_wands and previous_wands[index].deck == wand.deck else wand
        for index, wand in enumerate(new_battle.player.wands)
    ]
    unmatched_states = list(battle.player.reaction_states)
    battle.player.reaction_states = [
        _reuse_reaction_state(reaction_state, unmatched_states)
        for reaction_state in new_battle.player.reaction_states
    ]
    consumable_reactions = [consumable.use for consumable in catalog.consumables]
    battle.player.reaction_states += [
        reaction_state
        for reaction_state in unmatched_states
        if reaction_state.reaction in consumable_reactions
    ]
    refresh_stats(battle.player, catalog)


def _reuse_reaction_state(
    reaction_state: ReactionState, unmatched_states: list[ReactionState]
) -> ReactionState:
    for index, previous_state in enumerate(unmatched_states):
        if (previous_state.reaction, previous_state.sprite) == (
            reaction_state.reaction,
            reaction_state.sprite,
        ):
            return unmatched_states.pop(index)
    return reaction_state

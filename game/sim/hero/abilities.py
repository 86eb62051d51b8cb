"""Ability costs, activation conditions, cooldowns and charges."""

from game.content.catalog import Catalog
from game.content.records.moves import Ability, MoveId
from game.core.clock import seconds_to_ticks
from game.sim.hero.vitals import add_resources
from game.sim.queries.targeting import TargetQuery
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import AbilityEvent, RejectionReason
from game.sim.state.hero import ClipPlayback, Hero, get_effect_tags
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext

ABILITY_MOVES: tuple[MoveId, ...] = "dash", "parry", "soul", "spirit", "spring"
EPSILON = 1e-9


def get_ability(hero: Hero, catalog: Catalog, move: MoveId) -> Ability:
    form = catalog.forms.records[hero.form]
    for grant in reversed(hero.ability_grants):
        if grant.move == move and grant.form in (None, form.id):
            return catalog.abilities[grant.ability]
    return catalog.abilities[{"soul": form.soul, "spirit": form.spirit}.get(move, move)]


def get_remaining_charges(hero: Hero, ability: Ability) -> float:
    return ability.charges - hero.used_charges.get(ability.id, 0)


def get_rejection_reason(
    battle: Battle, player: PlayerState, catalog: Catalog, ability: Ability
) -> RejectionReason | None:
    hero = player.hero
    if ability.id in hero.cooldown_end_ticks:
        return "on_cooldown"
    is_unaffordable = any(getattr(hero, resource) < cost for resource, cost in ability.cost.items())
    if is_unaffordable or (ability.charges and get_remaining_charges(hero, ability) < 1 - EPSILON):
        return "insufficient_resource"
    if (
        (hero.is_airborne and hero.air_use_counts.get(ability.id, 0) >= ability.air_uses)
        or get_effect_tags(hero, catalog).intersection(ability.blocked_by)
        or (
            ability.only_if
            and not ability.only_if.is_satisfied(TargetQuery(battle, player, catalog).create_caster().sensors)
        )
    ):
        return "conditions_unmet"
    return None


def activate_ability(battle: Battle, player: PlayerState, context: TickContext, ability: Ability) -> None:
    hero = player.hero
    for resource, cost in ability.cost.items():
        setattr(hero, resource, getattr(hero, resource) - cost)
    if ability.charges:
        hero.used_charges[ability.id] = hero.used_charges.get(ability.id, 0) + 1
    if hero.is_airborne:
        hero.air_use_counts[ability.id] = hero.air_use_counts.get(ability.id, 0) + 1
    hero.clip_playback = ClipPlayback(ability.clip, -seconds_to_ticks(ability.cast_sec), ability.id)
    context.events.abilities.append(AbilityEvent(ability.id, "activated"))
    if ability.cooldown_sec:
        hero.cooldown_end_ticks[ability.id] = battle.tick + compute_cooldown_ticks(context.catalog, ability)
        context.events.abilities.append(AbilityEvent(ability.id, "cooldown_started"))


def compute_cooldown_ticks(catalog: Catalog, ability: Ability) -> int:
    """Return the minimum number of ticks between two activations of `ability`."""
    return (
        seconds_to_ticks(ability.cast_sec)
        + catalog.clips[ability.clip].duration_ticks
        + seconds_to_ticks(ability.cooldown_sec)
    )


@player_system
def recharge_abilities(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero = player.hero
    if not (hero.cooldown_end_ticks or hero.used_charges):
        return
    for name in [name for name, end_tick in hero.cooldown_end_ticks.items() if end_tick <= battle.tick]:
        del hero.cooldown_end_ticks[name]
        context.events.abilities.append(AbilityEvent(name, "cooldown_finished"))
    for name in list(hero.used_charges):
        if recharge_ticks := seconds_to_ticks(context.catalog.abilities[name].recharge_sec):
            _restore_charges(hero, name, 1 / recharge_ticks)


def grant_kill_rewards(player: PlayerState, catalog: Catalog, wave_fraction: float) -> None:
    """Grant soul and ability charges for kills worth `wave_fraction` of the wave."""
    add_resources(player, soul=wave_fraction * catalog.rules.moves.soul_per_wave)
    for name in list(player.hero.used_charges):
        _restore_charges(player.hero, name, wave_fraction * catalog.abilities[name].charges_per_wave)


def _restore_charges(hero: Hero, name: str, charges: float) -> None:
    hero.used_charges[name] -= charges
    if hero.used_charges[name] < EPSILON:
        del hero.used_charges[name]

"""The hero's health, shield, soul and spirit."""

from math import inf

from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import Cue, HeroDamageCause, HeroDamageEvent
from game.sim.state.hero import MAX_COMBO_COUNT, MAX_RESOURCE, get_combo_count
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext


def emit_cue(
    player: PlayerState, context: TickContext, name: str, subject: str = "", size: float = 0
) -> None:
    """Append a `Cue` event at the hero's position."""
    hero = player.hero
    context.events.cues.append(Cue(name, subject, hero.x, hero.y, hero.facing_x, hero.facing_y, size))


@player_system
def regenerate_hero(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero, stats = player.hero, player.stats
    max_life_steal_rate = stats["max_health"] * context.catalog.rules.battle.life_steal_cap
    life_steal = min(hero.pending_life_steal, max_life_steal_rate * TICK_SECONDS)
    # Cap pending life steal at one second of healing, or one large blast would heal for the rest of the wave.
    hero.pending_life_steal = min(hero.pending_life_steal - life_steal, max_life_steal_rate)
    # A mod can make these rates negative.
    min_rate = 0 if context.is_won else -inf
    heal_hero(player, life_steal + max(stats["regeneration"], min_rate) * TICK_SECONDS)
    add_resources(player, spirit=stats["spirit_recharge"] * TICK_SECONDS)
    if hero.shield < stats["max_shield"] and battle.tick > hero.shield_recharge_tick and hero.health > 0:
        add_resources(player, shield=max(stats["shield_recharge"], min_rate) * TICK_SECONDS)
        if hero.shield == stats["max_shield"]:
            emit_cue(player, context, "shield_full")


def heal_hero(player: PlayerState, amount: float) -> None:
    if player.hero.health > 0:
        player.hero.health = min(player.hero.health + amount, player.stats["max_health"])


def add_resources(player: PlayerState, shield: float = 0, soul: float = 0, spirit: float = 0) -> None:
    hero = player.hero
    hero.shield = min(hero.shield + shield, player.stats["max_shield"])
    hero.soul = min(hero.soul + soul * player.stats["soul_gain"], MAX_RESOURCE)
    hero.spirit = min(hero.spirit + spirit, MAX_RESOURCE)


def extend_combo(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero = player.hero
    if window_ticks := seconds_to_ticks(context.catalog.rules.moves.combo_window_sec):
        hero.streak_count = min(get_combo_count(hero, battle.tick) + 1, MAX_COMBO_COUNT)
        hero.streak_end_tick = battle.tick + window_ticks


def damage_hero(
    battle: Battle,
    player: PlayerState,
    context: TickContext,
    damage: float,
    cause: HeroDamageCause,
    *,
    ignores_shield: bool = False,
) -> None:
    """Subtract `damage` from the hero's shield, and the remainder from health."""
    if context.is_won:
        return
    hero, rules = player.hero, context.catalog.rules.moves
    absorbed_damage = 0.0 if ignores_shield else min(hero.shield, damage)
    hero.shield -= absorbed_damage
    health_lost = min(hero.health, damage - absorbed_damage)
    hero.health -= health_lost
    is_shield_broken = absorbed_damage > 0 and hero.shield == 0
    delay_seconds = rules.shield_broken_sec if is_shield_broken else rules.shield_delay_sec
    hero.shield_recharge_tick = max(hero.shield_recharge_tick, battle.tick + seconds_to_ticks(delay_seconds))
    context.events.hero_damage += damage
    context.events.hero_damage_events.append(HeroDamageEvent(health_lost, absorbed_damage, cause))
    if is_shield_broken:
        emit_cue(player, context, "shield_broken")
        context.events.moves.append("shield_break")
    if hero.health == 0:
        hero.clip_playback = None
        emit_cue(player, context, "hero_died")

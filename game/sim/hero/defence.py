"""Resolves hits on the hero: dodge, parry or damage."""

from math import sqrt
from typing import NamedTuple, get_args

import numpy as np

from game.content.catalog import Catalog
from game.content.records.attacks import Attack, ParryRule
from game.content.records.clips import PoiseWindow
from game.core.arrays import find_rows
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.core.vectors import LENGTH_EPSILON, compute_squared_length
from game.sim.combat.attack_states import interrupt_attacks
from game.sim.combat.health import MIN_DAMAGE_FRACTION
from game.sim.hero.timed_effects import apply_effect
from game.sim.hero.vitals import damage_hero, emit_cue, extend_combo
from game.sim.state.battle import Battle, PlayerState
from game.sim.state.events import HeroDamageCause
from game.sim.state.hero import ClipPlayback, Hero, get_active_clip_events, has_window
from game.sim.state.pools import AttackState
from game.sim.state.systems import player_system
from game.sim.state.tick_context import TickContext

CONTACT_ATTACK = Attack(parry="none")
"""Contact damage cannot be parried."""


class IncomingHit(NamedTuple):
    damage: float
    from_x: float
    from_y: float
    attack: Attack
    attacker_row: int | None = None
    """The attacker's row in `battle.enemies`, or None for a ranged hit."""
    is_from_boss: bool = False


def get_parry_level(hero: Hero, catalog: Catalog) -> int:
    """Return the hero's parry level. Attacks with a lower index in `ParryRule` are parried."""
    return 2 if has_window(hero, catalog, "perfect_parry") else int(has_window(hero, catalog, "parry"))


def is_clear_of_ground(hero: Hero, catalog: Catalog) -> bool:
    return hero.is_diving or hero.height > catalog.rules.moves.clear_height


@player_system
def apply_contact_damage(battle: Battle, player: PlayerState, context: TickContext) -> None:
    hero, enemies, catalog = player.hero, battle.enemies, context.catalog
    if battle.tick < hero.invulnerable_end_tick or not enemies:
        return
    contact_distance = enemies.radius + catalog.rules.battle.hero_radius
    rows = find_rows(
        compute_squared_length(enemies.x - hero.x, enemies.y - hero.y) < contact_distance * contact_distance
    )
    if not len(rows):
        return
    kind, attack_state = enemies.kind.take(rows), enemies.attack_state.take(rows)
    damage = catalog.enemy_columns.damage.take(kind) * (
        (attack_state != AttackState.LEAPING.value) & (attack_state < AttackState.STAGGERED.value)
    )
    if is_clear_of_ground(hero, catalog):
        damage *= catalog.enemy_columns.is_flying.take(kind)
    is_dashing = enemies.dash_speed.take(rows) > 0
    strongest_index = (damage + damage.max() * is_dashing * (damage > 0)).argmax()
    row = int(rows[strongest_index])
    attack = (
        catalog.attack_columns.records[enemies.attack[row]] if is_dashing[strongest_index] else CONTACT_ATTACK
    )
    resolve_hero_hit(
        battle,
        player,
        context,
        IncomingHit(
            float(damage[strongest_index]),
            float(enemies.x[row]),
            float(enemies.y[row]),
            attack,
            row,
            bool(catalog.enemy_columns.is_boss[kind[strongest_index]]),
        ),
    )


def resolve_hero_hit(battle: Battle, player: PlayerState, context: TickContext, hit: IncomingHit) -> bool:
    """Dodge, parry or apply `hit`. Return False if it was dodged."""
    hero, catalog = player.hero, context.catalog
    if hit.damage <= 0 or hero.health <= 0:
        return True
    if hero.clip_playback and has_window(hero, catalog, "invulnerable"):
        if not hero.clip_playback.has_defended:
            hero.clip_playback.has_defended = True
            emit_cue(player, context, "dodge")
            context.events.moves.append("dodge")
        return False
    if get_args(ParryRule).index(hit.attack.parry) < get_parry_level(hero, catalog):
        if hit.attacker_row is not None:
            stagger_ticks = seconds_to_ticks(catalog.rules.moves.parry_stagger_sec)
            interrupt_attacks(battle, np.array([hit.attacker_row]), AttackState.STAGGERED, stagger_ticks)
        reward_parry(battle, player, context)
    elif battle.tick >= hero.invulnerable_end_tick and not context.is_won:
        _apply_hit(battle, player, context, hit)
    return True


def reward_parry(battle: Battle, player: PlayerState, context: TickContext) -> None:
    """Apply the parry effects, once per parry regardless of the number of hits parried."""
    hero, rules = player.hero, context.catalog.rules.moves
    if not hero.clip_playback or hero.clip_playback.has_defended:
        return
    hero.clip_playback.has_defended, is_perfect = True, has_window(hero, context.catalog, "perfect_parry")
    emit_cue(player, context, "parry")
    context.events.moves.append("parry")
    extend_combo(battle, player, context)
    if is_perfect:
        emit_cue(player, context, "perfect_parry")
    for name in (*rules.parry_effects, *rules.perfect_parry_effects * is_perfect):
        apply_effect(battle, player, context, name, "parry")


def apply_hero_knockback(player: PlayerState, context: TickContext, from_x: float, from_y: float) -> None:
    hero = player.hero
    dx, dy = hero.x - from_x, hero.y - from_y
    knockback_scale = (
        context.catalog.rules.battle.hero_knockback * TICK_SECONDS / sqrt(dx * dx + dy * dy + LENGTH_EPSILON)
    )
    hero.drift_x, hero.drift_y = dx * knockback_scale, dy * knockback_scale


def _apply_hit(battle: Battle, player: PlayerState, context: TickContext, hit: IncomingHit) -> None:
    hero, stats, catalog = player.hero, player.stats, context.catalog
    damage = hit.damage * stats["enemy_damage"] * (stats["boss_damage"] if hit.is_from_boss else 1)
    damage = max(damage - stats["armour"], damage * MIN_DAMAGE_FRACTION)
    hero.last_hit_tick, hero.streak_count = battle.tick, 0
    hero.invulnerable_end_tick = battle.tick + seconds_to_ticks(
        catalog.rules.battle.invulnerable_sec * stats["invulnerability"]
    )
    emit_cue(player, context, "hero_hurt", "shield" if hero.shield >= damage else "health")
    poise = max(
        (event.level for event in get_active_clip_events(hero, catalog) if isinstance(event, PoiseWindow)),
        default=0,
    )
    if hit.attack.breaks > poise + stats["poise"]:
        apply_hero_knockback(player, context, hit.from_x, hit.from_y)
        hero.clip_playback, hero.is_diving = ClipPlayback("hurt"), False
    enemy_kind = None if hit.attacker_row is None else battle.enemies.kind.item(hit.attacker_row)
    damage_hero(battle, player, context, damage, HeroDamageCause(hit.attack, enemy_kind))
    if hit.attack.inflicts:
        apply_effect(
            battle,
            player,
            context,
            hit.attack.inflicts,
            f"attack {catalog.attack_columns.records.index(hit.attack)}",
        )

"""The battle state that persists between ticks, as serializable data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from game.content.catalog import Catalog
from game.content.records.arenas import Arena
from game.content.records.moves import MOVE_IDS, MoveId
from game.content.records.perks import AbilityGrant, Reaction, TargetPriority, WeaponOverride
from game.content.records.record import Rarity
from game.content.records.stats import StatChange, StoredStats, compute_stats
from game.core.clock import DISTANT_PAST_TICK
from game.core.random import RandomStream
from game.core.schema import STORED_INLINE, InlineFieldOwner, stored_as
from game.sim.state.hero import Hero
from game.sim.state.hit_history import HitHistory
from game.sim.state.pools import (
    Enemies,
    HostileShots,
    Minions,
    PendingSpawns,
    Pickups,
    Props,
    Puddles,
    Shells,
    Shockwaves,
    Shots,
    Zones,
)
from game.sim.state.shot_specs import Specs
from game.wands.casting import WandMemory
from game.wands.compiler import compile_deck
from game.wands.deck import Deck

MUZZLE_OFFSETS = ((46.0, -8.0), (-46.0, -8.0), (0.0, 44.0))
"""The position of each core relative to the hero, in pixels."""
MAX_SPEED_MULTIPLIER = 10.0


@dataclass(slots=True)
class CastTimer:
    last_cast_tick: Annotated[int, stored_as("cast_at")] = DISTANT_PAST_TICK
    ready_tick: Annotated[int, stored_as("ready_at")] = 0


@dataclass(slots=True)
class Wand:
    deck: Annotated[Deck, stored_as("deck")]
    timers: Annotated[list[CastTimer], stored_as("timers")]
    """One per routine."""
    memory: Annotated[WandMemory, stored_as("memory")] = field(default_factory=WandMemory)
    spent_energy: Annotated[float, stored_as("energy_spent")] = 0.0
    """The energy missing from a full core. Any excess over the core's capacity is debt."""


@dataclass(slots=True)
class ReactionState:
    """One of the hero's reactions, with its trigger count and timers."""

    reaction: Annotated[Reaction, stored_as("reaction")]
    sprite: Annotated[str, stored_as("sprite")]
    """The sprite of the item that grants the reaction."""
    trigger_count: Annotated[float, stored_as("count")] = 0.0
    ready_tick: Annotated[int, stored_as("ready_at")] = 0
    boost_end_tick: Annotated[int, stored_as("boost_until")] = 0


@dataclass(frozen=True, slots=True)
class BossRing:
    """The circular barrier that confines the hero and a boss."""

    x: Annotated[float, stored_as("x")]
    y: Annotated[float, stored_as("y")]
    radius: Annotated[float, stored_as("radius")]
    spawn_tick: Annotated[int, stored_as("born")]


@dataclass(slots=True)
class HordeState:
    """The spawn director's constants for one battle, and the horde's part of the wave's budget."""

    peak_count: Annotated[int, stored_as("peak")]
    """The highest alive target, which sets the zoom."""
    stream_angle: Annotated[float, stored_as("angle")]
    """The initial direction of the first stream, in radians."""
    speed_multiplier: Annotated[float, stored_as("speed")] = 1.0
    enemy_wave_fraction: Annotated[float, stored_as("share")] = 0.0
    gold: Annotated[int, stored_as("gold")] = 0
    xp: Annotated[int, stored_as("xp")] = 0
    paid_fraction: Annotated[float, stored_as("paid")] = 0.0
    """The fraction of `gold` and `xp` that has been dropped."""
    max_bonus_gold: Annotated[int, stored_as("bonus")] = 0
    kill_count: Annotated[int, stored_as("kills")] = 0


@dataclass(slots=True)
class PlayerState:
    """The state of one player: the hero, and the stats, wands and reactions from its loadout."""

    stat_changes: Annotated[tuple[StatChange, ...], stored_as("changes")]
    """The stat changes that apply for the whole battle."""
    stats: Annotated[StoredStats, stored_as("stats")]
    """Includes the boosts of the reactions listed in `boost_indices`."""
    enchants: Annotated[tuple[str, ...], stored_as("enchants")]
    target_priority: Annotated[TargetPriority, stored_as("aims_at")]
    reaction_states: Annotated[list[ReactionState], stored_as("reflexes")]
    hero: Annotated[Hero, stored_as("hero")]
    wands: Annotated[list[Wand], stored_as("wands")]
    active_wand: Annotated[int, stored_as("active_wand")] = 0
    boost_indices: Annotated[list[int], stored_as("boosting")] = field(default_factory=list)
    immune_tags: Annotated[tuple[str, ...], stored_as("immune_to")] = ()
    """Timed effects with these tags are removed and blocked."""


@dataclass(slots=True, kw_only=True)
class Battle(InlineFieldOwner):
    arena: Annotated[str | None, stored_as("arena")]
    """The arena id, or None for an empty rectangle."""
    width: Annotated[float, stored_as("width")]
    height: Annotated[float, stored_as("height")]
    max_shots: Annotated[int, stored_as("shot_ceiling")]
    max_enemies: Annotated[int, stored_as("enemy_ceiling")]
    tick: Annotated[int, stored_as("tick")] = 0
    player: Annotated[PlayerState, STORED_INLINE]
    rng: Annotated[RandomStream, stored_as("random")]
    enemies: Annotated[Enemies, stored_as("enemies")]
    has_active_statuses: Annotated[bool, stored_as("any_afflicted")] = False
    has_bosses_or_elites: Annotated[bool, stored_as("any_mighty")] = False
    """True if an enemy with phases, affixes or a ring may be alive."""
    ring: Annotated[BossRing | None, stored_as("ring")] = None
    horde: Annotated[HordeState | None, stored_as("horde")] = None
    shots: Annotated[Shots, stored_as("shots")] = field(default_factory=Shots)
    specs: Annotated[Specs, stored_as("specs")] = field(default_factory=Specs)
    hit_history: Annotated[HitHistory, stored_as("victims")] = field(default_factory=HitHistory)
    zones: Annotated[Zones, stored_as("zones")] = field(default_factory=Zones)
    minions: Annotated[Minions, stored_as("minions")] = field(default_factory=Minions)
    hostile_shots: Annotated[HostileShots, stored_as("hostile_shots")] = field(default_factory=HostileShots)
    shells: Annotated[Shells, stored_as("shells")] = field(default_factory=Shells)
    shockwaves: Annotated[Shockwaves, stored_as("shockwaves")] = field(default_factory=Shockwaves)
    puddles: Annotated[Puddles, stored_as("puddles")] = field(default_factory=Puddles)
    props: Annotated[Props, stored_as("props")] = field(default_factory=Props)
    spawn_schedule: Annotated[PendingSpawns, stored_as("schedule")] = field(default_factory=PendingSpawns)
    spawn_warnings: Annotated[PendingSpawns, stored_as("warnings")] = field(default_factory=PendingSpawns)
    pickups: Annotated[Pickups, stored_as("pickups")] = field(default_factory=Pickups)
    max_card_rarity: Annotated[Rarity, stored_as("card_rarity_max")] = "legendary"
    """The rarity limit of the wave's card drop, from the loot table of the enemy that carries it."""


class Loadout(NamedTuple):
    """The hero's equipment, stat changes and moves at the start of a battle."""

    decks: tuple[Deck, ...] = ()
    stat_changes: tuple[StatChange, ...] = ()
    enchants: tuple[str, ...] = ()
    reactions: Sequence[tuple[Reaction, str]] = ()
    """Each reaction with the sprite of the item that grants it."""
    target_priority: TargetPriority = "nearest"
    charms: tuple[WeaponOverride, ...] = ()
    moves: tuple[MoveId, ...] = MOVE_IDS
    immune_tags: tuple[str, ...] = ()
    ability_grants: tuple[AbilityGrant, ...] = ()


def create_wand(catalog: Catalog, deck: Deck) -> Wand:
    return Wand(deck, [CastTimer() for _ in compile_deck(catalog, deck).routines])


def get_arena(battle: Battle, catalog: Catalog) -> Arena | None:
    return catalog.arenas[battle.arena] if battle.arena else None


def create_battle(
    catalog: Catalog, rng: RandomStream, loadout: Loadout, arena_or_size: Arena | tuple[float, float]
) -> Battle:
    """Create a battle with no enemies.

    `arena_or_size` is an arena, or the size of an empty rectangle with the hero at its centre.
    """
    rules, stats = catalog.rules.battle, compute_stats(catalog.stats, loadout.stat_changes)
    arena = arena_or_size if isinstance(arena_or_size, Arena) else None
    width, height = map(float, arena_or_size.size if isinstance(arena_or_size, Arena) else arena_or_size)
    x, y = arena.start_position if arena else (width / 2, height / 2)
    weapons = {form.id: form.weapon for form in catalog.forms} | {
        charm.form: charm.weapon for charm in loadout.charms
    }
    player = PlayerState(
        stat_changes=loadout.stat_changes,
        stats=stats,
        enchants=loadout.enchants,
        target_priority=loadout.target_priority,
        reaction_states=[ReactionState(*reaction) for reaction in loadout.reactions],
        hero=Hero(x, y, stats["max_health"], stats["max_shield"], loadout.moves, tuple(weapons.values())),
        wands=[create_wand(catalog, deck) for deck in loadout.decks],
        immune_tags=loadout.immune_tags,
    )
    player.hero.set_ability_grants(loadout.ability_grants)
    return Battle(
        arena=arena.id if arena else None,
        width=width,
        height=height,
        max_shots=rules.shot_ceiling,
        max_enemies=rules.enemy_ceiling,
        player=player,
        rng=rng,
        enemies=Enemies(width=len(catalog.statuses)),
    )

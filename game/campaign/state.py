"""The serializable state of a run."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from game.content.records.record import Count, Id, SignedAmount, Total, WaveNumber
from game.content.records.stats import Stat
from game.core.random import RandomStream
from game.core.schema import stored_as
from game.sim.state.battle import Battle
from game.wands.deck import CardInstance, Deck

Phase = Literal["shop", "intro", "wave", "result", "upgrade", "died", "cleared"]
BATTLE_PHASES: tuple[Phase, ...] = ("intro", "wave", "result")

OfferCategory = Literal["card", "passive", "consumable", "core"]

BACKPACK_SLOTS = 10
MAX_WANDS = 3
DECK_COUNT_CONSTRAINT = Field(min_length=1, max_length=16)


@dataclass(frozen=True, slots=True)
class Offer:
    category: Annotated[OfferCategory, stored_as("shelf")]
    id: Annotated[Id, stored_as("id")]
    price: Annotated[Count, stored_as("price")]
    is_locked: Annotated[bool, stored_as("locked")] = False


@dataclass(frozen=True, slots=True)
class UndoState:
    """The fields of a run that an undo restores."""

    gold: Annotated[Count, stored_as("gold")]
    decks: Annotated[tuple[Deck, ...], DECK_COUNT_CONSTRAINT, stored_as("decks")]
    backpack: Annotated[tuple[CardInstance | None, ...], stored_as("backpack")]
    passives: Annotated[dict[Id, Count], stored_as("passives")]
    consumable: Annotated[Id | None, stored_as("consumable")]
    offers: Annotated[tuple[Offer | None, ...], stored_as("offers")]


@dataclass(frozen=True, slots=True)
class CardPickup:
    id: Annotated[Id, stored_as("id")]
    tick: Annotated[Count, stored_as("tick")]
    """Counted from the start of the run."""
    was_sold: Annotated[bool, stored_as("sold")]
    """True if the card was sold automatically because the backpack was full."""


@dataclass(frozen=True, slots=True)
class Shade:
    x: Annotated[SignedAmount, stored_as("x")]
    y: Annotated[SignedAmount, stored_as("y")]
    gold: Annotated[int, Field(ge=0, lt=2**31), stored_as("gold")]


@dataclass(slots=True)
class CollectedRewards:
    """The rewards collected in the current wave, over all attempts."""

    gold: Annotated[Count, stored_as("gold")] = 0
    xp: Annotated[Count, stored_as("xp")] = 0
    has_card: Annotated[bool, stored_as("card")] = False


@dataclass(slots=True)
class RunStatistics:
    kill_count: Annotated[Count, stored_as("kills")] = 0
    damage: Annotated[Total, stored_as("damage")] = 0.0
    gold: Annotated[Count, stored_as("gold")] = 0
    elapsed_ticks: Annotated[Count, stored_as("ticks")] = 0
    peak_enemy_count: Annotated[Count, stored_as("peak_enemies")] = 0
    damage_by_card: Annotated[dict[Id, Total], stored_as("by_card")] = field(default_factory=dict)
    """Total damage per card id, including status damage."""
    action_counts: Annotated[dict[str, Count], stored_as("feats")] = field(default_factory=dict)
    """Occurrence count of each tracked action, such as "parry" and "dodge"."""


@dataclass(frozen=True, slots=True)
class SuspendedLayout:
    """A wand or the backpack before and after it was adapted to changed content."""

    wand_index: Annotated[Count | None, stored_as("wand")]
    """None is the backpack, whose decks have no core."""
    original: Annotated[Deck, stored_as("original")]
    fitted: Annotated[Deck, stored_as("fitted")]


@dataclass(slots=True)
class SuspendedItems:
    """Owned items that the current content does not support. Each is restored once it is supported."""

    hero: Annotated[Id | None, stored_as("hero")] = None
    difficulty: Annotated[Id | None, stored_as("difficulty")] = None
    lowest_difficulty: Annotated[Id | None, stored_as("easiest")] = None
    passives: Annotated[dict[Id, Count], stored_as("passives")] = field(default_factory=dict)
    upgrades: Annotated[dict[Id, Count], stored_as("upgrades")] = field(default_factory=dict)
    consumables: Annotated[list[Id], stored_as("consumables")] = field(default_factory=list)
    cards: Annotated[list[CardInstance], stored_as("cards")] = field(default_factory=list)
    """Cards that are missing from the content or have no slot."""
    layouts: Annotated[list[SuspendedLayout], stored_as("layouts")] = field(default_factory=list)
    offers: Annotated[dict[Count, Offer], stored_as("offers")] = field(default_factory=dict)
    """Keyed by offer index."""
    recipes: Annotated[list[Id], stored_as("recipes")] = field(default_factory=list)
    damage_by_card: Annotated[dict[Id, Total], stored_as("by_card")] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class UnassistedProgress:
    """A run's progress at the point when it became assisted. Only this counts towards the profile."""

    counters: Annotated[dict[str, Total], stored_as("counters")] = field(default_factory=dict)
    recipes: Annotated[tuple[Id, ...], stored_as("recipes")] = ()


@dataclass(slots=True)
class Run:
    seed: Annotated[int, stored_as("seed")]
    hero: Annotated[Id, stored_as("hero")]
    difficulty: Annotated[Id, stored_as("difficulty")]
    lowest_difficulty: Annotated[Id, stored_as("easiest")]
    """The lowest difficulty on which a wave has been played. Records store this value."""
    decks: Annotated[list[Deck], DECK_COUNT_CONSTRAINT, stored_as("decks")]
    gold: Annotated[Count, stored_as("gold")]
    offer_rng: Annotated[RandomStream, stored_as("offer_random")]
    upgrade_rng: Annotated[RandomStream, stored_as("upgrade_random")]
    drop_rng: Annotated[RandomStream, stored_as("drop_random")]
    phase: Annotated[Phase, stored_as("phase")] = "shop"
    phase_ticks: Annotated[Count, stored_as("phase_ticks")] = 0
    wave: Annotated[WaveNumber, stored_as("wave")] = 1
    """The current wave, or the next wave during the "shop" phase."""
    level: Annotated[int, Field(ge=1, le=10**6), stored_as("level")] = 1
    xp: Annotated[Count, stored_as("xp")] = 0
    """XP accumulated towards the next level."""
    active_wand: Annotated[Count, stored_as("active_wand")] = 0
    backpack: Annotated[list[CardInstance | None], stored_as("backpack")] = field(
        default_factory=lambda: [None] * BACKPACK_SLOTS
    )
    passives: Annotated[dict[Id, Count], stored_as("passives")] = field(default_factory=dict)
    upgrades: Annotated[dict[Id, Count], stored_as("upgrades")] = field(default_factory=dict)
    consumable: Annotated[Id | None, stored_as("consumable")] = None
    recipes: Annotated[list[Id], stored_as("recipes")] = field(default_factory=list)
    """Ids of the recipes discovered in this run."""
    history: Annotated[list[UndoState], Field(max_length=200), stored_as("history")] = field(
        default_factory=list
    )
    offers: Annotated[list[Offer | None], stored_as("offers")] = field(default_factory=list)
    """A purchased offer is None."""
    reroll_count: Annotated[Count, stored_as("rerolls")] = 0
    pending_upgrade_count: Annotated[Count, stored_as("picks_left")] = 0
    upgrade_choices: Annotated[list[Id], stored_as("choices")] = field(default_factory=list)
    card_pickup: Annotated[CardPickup | None, stored_as("found_card")] = None
    """The card picked up in this wave."""
    collected_rewards: Annotated[CollectedRewards, stored_as("paid")] = field(
        default_factory=CollectedRewards
    )
    shade: Annotated[Shade | None, stored_as("shade")] = None
    retry_count: Annotated[Count, stored_as("retries")] = 0
    is_assisted: Annotated[bool, stored_as("assisted")] = False
    """True if the run skipped waves, started from a build, or used the console."""
    unassisted_progress: Annotated[UnassistedProgress, stored_as("unassisted")] = field(
        default_factory=UnassistedProgress
    )
    stat_overrides: Annotated[dict[Stat, SignedAmount], stored_as("overrides")] = field(default_factory=dict)
    """Stats that the console has set."""
    god_mode: Annotated[bool, stored_as("god_mode")] = False
    statistics: Annotated[RunStatistics, stored_as("tally")] = field(default_factory=RunStatistics)
    suspended: Annotated[SuspendedItems, stored_as("suspended")] = field(default_factory=SuspendedItems)
    battle: Annotated[Battle | None, stored_as("battle")] = None

    @property
    def is_ranked(self) -> bool:
        return not (self.retry_count or self.is_assisted)

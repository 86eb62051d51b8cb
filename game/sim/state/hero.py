"""The hero state that persists between ticks."""

from dataclasses import dataclass, field
from typing import Annotated

from game.content.catalog import Catalog
from game.content.records.clips import ClipEvent
from game.content.records.moves import MoveId
from game.content.records.perks import AbilityGrant
from game.core.clock import DISTANT_PAST_TICK
from game.core.schema import stored_as

MAX_RESOURCE = 100.0
MAX_COMBO_COUNT = 99


@dataclass(slots=True)
class ClipPlayback:
    """The playback state of one clip."""

    clip: Annotated[str, stored_as("clip")]
    age_ticks: Annotated[int, stored_as("age")] = 0
    """Negative during an ability's cast time."""
    ability: Annotated[str | None, stored_as("ability")] = None
    combo_index: Annotated[int | None, stored_as("swing")] = None
    """The index of the clip in its combo, or None if it is not part of one."""
    weapon: Annotated[str | None, stored_as("weapon")] = None
    """The weapon that started the clip. Set only if the hero has changed form since then."""
    is_melee_held: Annotated[bool, stored_as("held")] = True
    """Whether the melee button has been held since the clip started."""
    has_defended: Annotated[bool, stored_as("answered")] = False
    """Whether the hero has dodged or parried a hit during this clip."""
    hit_enemy_ids: Annotated[list[int], stored_as("struck")] = field(default_factory=list)
    """The ids of the enemies that the current hitbox has hit."""


@dataclass(slots=True)
class ActiveEffect:
    """A timed effect that is active on the hero."""

    effect: Annotated[str, stored_as("effect")]
    sources: Annotated[list[str], stored_as("sources")]
    due_tick: Annotated[int, stored_as("due")]
    expiry_tick: Annotated[int, stored_as("ends")]


@dataclass(slots=True)
class Hero:
    x: Annotated[float, stored_as("x")]
    y: Annotated[float, stored_as("y")]
    health: Annotated[float, stored_as("health")]
    shield: Annotated[float, stored_as("shield")]
    moves: Annotated[tuple[MoveId, ...], stored_as("moves")]
    """The unlocked moves."""
    weapons: Annotated[tuple[str, ...], stored_as("weapons")]
    """One weapon per form."""
    form: Annotated[int, stored_as("form")] = 0
    soul: Annotated[float, stored_as("soul")] = 0.0
    spirit: Annotated[float, stored_as("spirit")] = MAX_RESOURCE
    step_x: Annotated[float, stored_as("step_x")] = 0.0
    step_y: Annotated[float, stored_as("step_y")] = 0.0
    drift_x: Annotated[float, stored_as("drift_x")] = 0.0
    drift_y: Annotated[float, stored_as("drift_y")] = 0.0
    facing_x: Annotated[float, stored_as("facing_x")] = 1.0
    facing_y: Annotated[float, stored_as("facing_y")] = 0.0
    height: Annotated[float, stored_as("height")] = 0.0
    height_delta: Annotated[float, stored_as("climb")] = 0.0
    """The change of `height` in the last tick."""
    vertical_speed: Annotated[float, stored_as("rise")] = 0.0
    """In pixels per tick. Positive is upwards."""
    air_use_counts: Annotated[dict[str, int], stored_as("air_uses")] = field(default_factory=dict)
    """The number of uses of each action since the hero left the ground."""
    is_diving: Annotated[bool, stored_as("diving")] = False
    is_wall_sliding: Annotated[bool, stored_as("sliding")] = False
    is_swimming: Annotated[bool, stored_as("swimming")] = False
    footstep_distance: Annotated[float, stored_as("stride")] = 0.0
    """Pixels walked since the last footstep."""
    landing_tick: Annotated[int, stored_as("landed_at")] = DISTANT_PAST_TICK
    input_lock_end_tick: Annotated[int, stored_as("locked_until")] = 0
    last_hit_tick: Annotated[int, stored_as("hurt_at")] = DISTANT_PAST_TICK
    invulnerable_end_tick: Annotated[int, stored_as("safe_until")] = 0
    shield_recharge_tick: Annotated[int, stored_as("shield_from")] = 0
    pending_life_steal: Annotated[float, stored_as("stolen_life")] = 0.0
    """Healing from life steal that is not yet applied, since its rate is capped."""
    clip_playback: Annotated[ClipPlayback | None, stored_as("act")] = None
    next_combo_index: Annotated[int, stored_as("combo_next")] = 0
    combo_end_tick: Annotated[int, stored_as("combo_until")] = DISTANT_PAST_TICK
    """The last tick on which a paused ground combo can continue."""
    streak_count: Annotated[int, stored_as("streak")] = 0
    """The number of consecutive melee hits and parries. Read it with `get_combo_count`."""
    streak_end_tick: Annotated[int, stored_as("streak_until")] = DISTANT_PAST_TICK
    input_buffer: Annotated[dict[MoveId, int], stored_as("presses")] = field(default_factory=dict)
    """Maps each buffered move to the last tick on which it can start."""
    used_charges: Annotated[dict[str, float], stored_as("spent")] = field(default_factory=dict)
    """Maps each ability to the number of charges that it has not yet recovered."""
    cooldown_end_ticks: Annotated[dict[str, int], stored_as("cooling")] = field(default_factory=dict)
    effects: Annotated[list[ActiveEffect], stored_as("effects")] = field(default_factory=list)
    ability_grants: Annotated[tuple[AbilityGrant, ...], stored_as("grants")] = ()
    """Of several grants for one move and form, the last applies."""

    def set_ability_grants(self, grants: tuple[AbilityGrant, ...]) -> None:
        """Replace `ability_grants` with `grants`, and unlock their moves."""
        self.ability_grants = grants
        self.moves = tuple(dict.fromkeys((*self.moves, *(grant.move for grant in grants))))

    @property
    def is_airborne(self) -> bool:
        return self.height > 0 or self.vertical_speed > 0

    @property
    def weapon(self) -> str:
        return (self.clip_playback and self.clip_playback.weapon) or self.weapons[self.form]


def get_combo_count(hero: Hero, tick: int) -> int:
    """Return the value of the `combo` sensor at `tick`."""
    return hero.streak_count if tick < hero.streak_end_tick else 0


def get_active_clip_events(hero: Hero, catalog: Catalog) -> list[ClipEvent]:
    """Return the events of the hero's clip that are active on the current tick."""
    playback = hero.clip_playback
    return (
        catalog.clips[playback.clip].events_by_tick[playback.age_ticks]
        if playback and playback.age_ticks >= 0
        else []
    )


def has_window(hero: Hero, catalog: Catalog, kind: str) -> bool:
    return any(event.kind == kind for event in get_active_clip_events(hero, catalog))


def get_stance(hero: Hero, catalog: Catalog) -> str:
    """Return the name of the hero's current state machine state."""
    if hero.health <= 0:
        return "dead"
    if hero.clip_playback:
        return "diving" if hero.is_diving else catalog.clips[hero.clip_playback.clip].stance
    if hero.is_airborne:
        return "wall_sliding" if hero.is_wall_sliding else "jumping" if hero.vertical_speed > 0 else "falling"
    return "swimming" if hero.is_swimming else "running" if hero.step_x or hero.step_y else "idle"


def get_effect_tags(hero: Hero, catalog: Catalog) -> set[str]:
    return {tag for active_effect in hero.effects for tag in catalog.timed_effects[active_effect.effect].tags}

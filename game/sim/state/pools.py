"""The battle's pools. Positions are in pixels, times in ticks and velocities in pixels per tick."""

from enum import IntEnum
from typing import Annotated

from game.core.arrays import F32, F64, I32, I64, U32, Bools
from game.core.pool import WIDE_COLUMN, Pool
from game.core.schema import IndexInto, MaskOf, stored_as

LENGTH_COLUMN = "length"
"""Marks a column in pixels, or in pixels per tick, for the range checks of stored battles."""
SPEC_ROW = "spec row"
"""Marks a column that holds a row of `Battle.specs`."""


class AttackState(IntEnum):
    """The state of an enemy's attack state machine."""

    WAITING = 0
    WINDING_UP = 1
    LEAPING = 2
    STRIKING = 3
    ROARING = 4
    STAGGERED = 5
    """In this and all later states, the enemy deals no contact damage."""
    LAUNCHED = 6


class Loot(IntEnum):
    NONE = 0
    GOLD = 1
    XP = 2
    HEART = 3
    CARD = 4
    SHADE = 5
    CONSUMABLE = 6
    """The first consumable. The others follow in their table's order."""


class Enemies(Pool):
    """Wide columns hold one value per kind of status."""

    id: Annotated[U32, stored_as("id")]
    kind: Annotated[I32, stored_as("kind"), IndexInto("enemies")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    step_x: Annotated[F32, stored_as("step_x")]
    """The displacement in the last tick."""
    step_y: Annotated[F32, stored_as("step_y")]
    drift_x: Annotated[F32, stored_as("drift_x")]
    """The velocity from knockback and separation, which is damped on each tick."""
    drift_y: Annotated[F32, stored_as("drift_y")]
    crowding: Annotated[F32, stored_as("crowding")]
    """The summed overlap with neighbours, each as a fraction of the combined radii."""
    radius: Annotated[F32, stored_as("radius"), LENGTH_COLUMN]
    wall_radius: Annotated[F32, stored_as("girth")]
    """The collision radius against walls. Negative if the enemy passes over walls."""
    inverse_mass: Annotated[F32, stored_as("lightness")]
    speed: Annotated[F32, stored_as("speed"), LENGTH_COLUMN]
    speed_multiplier: Annotated[F32, stored_as("pace")]
    """The factor that statuses apply to `speed`."""
    vulnerability: Annotated[F32, stored_as("frailty")]
    """The additional damage taken due to statuses, as a fraction."""
    preferred_range: Annotated[F32, stored_as("keep_range")]
    weave_amplitude: Annotated[F32, stored_as("weave")]
    health: Annotated[F64, stored_as("health")]
    max_health: Annotated[F64, stored_as("max_health")]
    armour: Annotated[F32, stored_as("armour")]
    ward: Annotated[I32, stored_as("ward")]
    """The number of hits that will be cancelled."""
    affixes: Annotated[I32, stored_as("affixes"), MaskOf("affixes")]
    spawn_tick: Annotated[I32, stored_as("born")]
    last_hit_tick: Annotated[I32, stored_as("hit_at")]
    gold: Annotated[I32, stored_as("gold")]
    xp: Annotated[I32, stored_as("xp")]
    prize: Annotated[I32, stored_as("prize"), IndexInto("loot")]
    wave_fraction: Annotated[F32, stored_as("share")]
    """The enemy's fraction of the whole wave, which scales the hero's kill rewards."""
    phase: Annotated[I32, stored_as("phase"), IndexInto("phases")]
    attack: Annotated[I32, stored_as("attack")]
    remaining_repeats: Annotated[I32, stored_as("repeats_left")]
    clip_tick: Annotated[I32, stored_as("clip_tick")]
    """The tick of the attack's clip that runs at `state_end_tick`. 0 during the wind-up."""
    attack_state: Annotated[I32, stored_as("stage")]
    state_start_tick: Annotated[I32, stored_as("stage_began")]
    state_end_tick: Annotated[I32, stored_as("stage_ends")]
    aim_x: Annotated[F32, stored_as("aim_x")]
    """The hero's position at the start of the wind-up, or the destination of a blink."""
    aim_y: Annotated[F32, stored_as("aim_y")]
    heading_x: Annotated[F32, stored_as("heading_x")]
    """The unit vector from the strike position towards the hero."""
    heading_y: Annotated[F32, stored_as("heading_y")]
    dash_speed: Annotated[F32, stored_as("dash_speed"), LENGTH_COLUMN]
    status_mask: Annotated[I64, stored_as("ailments"), MaskOf("statuses")]
    """One bit per active status. The wide columns are undefined where the bit is clear."""
    has_new_status: Annotated[Bools, stored_as("stirred")]
    """Whether the enemy has gained a status since catalysts were last evaluated."""
    status_expiry_tick: Annotated[I32, WIDE_COLUMN, stored_as("status_ends")]
    status_due_tick: Annotated[I32, WIDE_COLUMN, stored_as("status_due")]
    status_stacks: Annotated[I32, WIDE_COLUMN, stored_as("status_stacks")]
    status_potency: Annotated[F64, WIDE_COLUMN, stored_as("status_potency")]
    status_card: Annotated[I32, WIDE_COLUMN, stored_as("status_card"), IndexInto("cards")]


class Shots(Pool):
    """The shot values that change in flight or are read on every tick. The rest are in `spec`."""

    id: Annotated[U32, stored_as("id")]
    spec: Annotated[I32, stored_as("spec"), SPEC_ROW]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    vx: Annotated[F32, stored_as("vx"), LENGTH_COLUMN]
    vy: Annotated[F32, stored_as("vy"), LENGTH_COLUMN]
    speed: Annotated[F32, stored_as("speed"), LENGTH_COLUMN]
    radius: Annotated[F32, stored_as("radius"), LENGTH_COLUMN]
    turn_rate: Annotated[F32, stored_as("turn")]
    """The homing rate, in radians per tick."""
    expiry_tick: Annotated[I32, stored_as("expires")]
    pierce: Annotated[I32, stored_as("pierce")]
    bounce: Annotated[I32, stored_as("bounce")]
    is_armed: Annotated[Bools, stored_as("armed")]
    """Whether the shot has an unreleased payload."""
    weight: Annotated[F32, stored_as("weight")]
    """The number of equal shots that the row represents."""
    ignored_enemy_id: Annotated[U32, stored_as("spared")]
    """The id of the enemy whose hit released the shot. The shot does not collide with it."""
    target_id: Annotated[U32, stored_as("target_id")]
    target_row: Annotated[I32, stored_as("target_row")]
    """A cached row, valid only while that row still holds `target_id`."""


class Zones(Pool):
    spec: Annotated[I32, stored_as("spec"), SPEC_ROW]
    """The spec of the shot that created the zone."""
    kind: Annotated[I32, stored_as("kind"), IndexInto("zones")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    radius: Annotated[F32, stored_as("radius"), LENGTH_COLUMN]
    weight: Annotated[F32, stored_as("weight")]
    """The number of zones that it represents, times its kind's `unit_weight`."""
    spawn_tick: Annotated[I32, stored_as("born")]
    due_tick: Annotated[I32, stored_as("due")]
    expiry_tick: Annotated[I32, stored_as("expires")]


class Minions(Pool):
    id: Annotated[U32, stored_as("id")]
    spec: Annotated[I32, stored_as("spec"), SPEC_ROW]
    """The spec of the shot that spawned the minion."""
    kind: Annotated[I32, stored_as("kind"), IndexInto("minions")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    step_x: Annotated[F32, stored_as("step_x")]
    step_y: Annotated[F32, stored_as("step_y")]
    weight: Annotated[F32, stored_as("weight")]
    """The number of minions that it represents."""
    has_target: Annotated[Bools, stored_as("has_target")]
    aim_x: Annotated[F32, stored_as("aim_x")]
    aim_y: Annotated[F32, stored_as("aim_y")]
    spawn_tick: Annotated[I32, stored_as("born")]
    last_fire_tick: Annotated[I32, stored_as("fired_at")]
    damage_taken: Annotated[F64, stored_as("damage_taken")]
    """The damage to each of the minions that the row represents."""
    due_tick: Annotated[I32, stored_as("due")]
    expiry_tick: Annotated[I32, stored_as("expires")]


class HostileShots(Pool):
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    vx: Annotated[F32, stored_as("vx"), LENGTH_COLUMN]
    vy: Annotated[F32, stored_as("vy"), LENGTH_COLUMN]
    attack: Annotated[I32, stored_as("attack"), IndexInto("attacks")]
    homing_end_tick: Annotated[I32, stored_as("homes_until")]
    expiry_tick: Annotated[I32, stored_as("expires")]


class Shells(Pool):
    """Hostile shots on an arc, which deal damage only at the point of impact."""

    attack: Annotated[I32, stored_as("attack"), IndexInto("attacks")]
    from_x: Annotated[F32, stored_as("from_x")]
    from_y: Annotated[F32, stored_as("from_y")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    spawn_tick: Annotated[I32, stored_as("born")]
    due_tick: Annotated[I32, stored_as("due")]


class Shockwaves(Pool):
    attack: Annotated[I32, stored_as("attack"), IndexInto("attacks")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    radius: Annotated[F32, stored_as("radius"), LENGTH_COLUMN]


class Puddles(Pool):
    """Areas of persistent damage that shells create on impact."""

    attack: Annotated[I32, stored_as("attack"), IndexInto("attacks")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    spawn_tick: Annotated[I32, stored_as("born")]
    expiry_tick: Annotated[I32, stored_as("expires")]


class Props(Pool):
    kind: Annotated[I32, stored_as("kind"), IndexInto("props")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    last_hit_tick: Annotated[I32, stored_as("struck_at")]
    damage_taken: Annotated[F64, stored_as("damage_taken")]


class PendingSpawns(Pool):
    """Enemies not yet spawned, with their fractions of the wave's budget. Inactive until `due_tick`."""

    kind: Annotated[I32, stored_as("kind"), IndexInto("enemies")]
    affixes: Annotated[I32, stored_as("affixes"), MaskOf("affixes")]
    due_tick: Annotated[I32, stored_as("due")]
    spawn_angle: Annotated[F32, stored_as("bearing")]
    """The angle of the spawn position on the ring around the hero, in radians."""
    is_clustered: Annotated[Bools, stored_as("clustered")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    gold: Annotated[I32, stored_as("gold")]
    xp: Annotated[I32, stored_as("xp")]
    prize: Annotated[I32, stored_as("prize"), IndexInto("loot")]
    wave_fraction: Annotated[F32, stored_as("share")]


class Pickups(Pool):
    loot: Annotated[I32, stored_as("loot"), IndexInto("loot")]
    value: Annotated[I32, stored_as("value")]
    x: Annotated[F32, stored_as("x"), LENGTH_COLUMN]
    y: Annotated[F32, stored_as("y"), LENGTH_COLUMN]
    step_x: Annotated[F32, stored_as("step_x")]
    step_y: Annotated[F32, stored_as("step_y")]
    speed: Annotated[F32, stored_as("speed"), LENGTH_COLUMN]
    """Zero until the pickup is within the hero's pickup radius."""
    spawn_tick: Annotated[I32, stored_as("born")]
    expiry_tick: Annotated[I32, stored_as("expires")]

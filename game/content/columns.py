"""Definitions as arrays, for vectorised lookups over a whole pool.

Durations are in ticks and speeds in pixels per tick.
"""

from itertools import accumulate
from typing import NamedTuple, get_args

import numpy as np

from game.content.records.attacks import (
    Attack,
    AttackEvent,
    AttackHitbox,
    AttackStrike,
    EnemyGroup,
    ParryRule,
)
from game.content.records.enemies import Affix, Enemy
from game.content.records.record import DAMAGE_TYPES, Table
from game.content.records.shots import Minion, Zone
from game.content.records.statuses import Status
from game.core.arrays import F32, F64, I32, Array, iterate_bits
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.core.terrain import MAX_FIELD_DISTANCE

STATUS_CAPACITY = 63
"""A set of statuses is a bit mask in a non-negative int64."""

AFFIX_CAPACITY = 31
"""A set of affixes is a bit mask in a non-negative int32."""

MAX_WALL_RADIUS = 28
"""The upper limit of the wall collision radius, so that large enemies fit through every gap."""


def _to_float32_array(values: list[float]) -> F32:
    return np.array(values, np.float32)


def _to_float64_array(values: list[float]) -> F64:
    return np.array(values, np.float64)


def _to_int32_array(values: list[int]) -> I32:
    return np.array(values, np.int32)


def _compute_offsets(counts: list[int]) -> I32:
    """Return the start offset of each list, when lists of lengths `counts` are concatenated."""
    return _to_int32_array([0, *accumulate(counts)][:-1])


class EnemyGroupColumns:
    def __init__(self, groups: list[EnemyGroup | None], enemies: Table[Enemy]) -> None:
        self.kind = _to_int32_array([enemies.index(group.enemy_id) if group else 0 for group in groups])
        self.count = _to_int32_array([group.count if group else 0 for group in groups])


class EnemyColumns:
    """Enemy attributes as arrays, indexed by enemy kind."""

    def __init__(self, enemies: Table[Enemy], statuses: Table[Status]) -> None:
        self.immunity_mask = np.array([statuses.compute_mask(enemy.immune_to) for enemy in enemies], np.int64)
        self.is_boss_or_elite = np.array([enemy.rank != "normal" for enemy in enemies])
        self.is_boss = np.array([enemy.rank == "boss" for enemy in enemies])
        self.is_boss_or_phased = self.is_boss | [bool(enemy.phases) for enemy in enemies]
        self.is_flying = np.array([enemy.hover > 0 for enemy in enemies])
        self.radius = _to_float32_array([enemy.radius for enemy in enemies])
        self.wall_radius = np.where(
            self.is_flying | self.is_boss, -2 * MAX_FIELD_DISTANCE, np.minimum(self.radius, MAX_WALL_RADIUS)
        )
        """The wall collision radius. It is negative for flying enemies and bosses, which ignore walls."""
        self.health = _to_float64_array([enemy.health for enemy in enemies])
        self.speed = _to_float32_array([enemy.speed * TICK_SECONDS for enemy in enemies])
        self.damage = _to_float64_array([enemy.damage for enemy in enemies])
        self.inverse_mass = _to_float32_array([1 / enemy.mass for enemy in enemies])
        self.armour = _to_float32_array([enemy.armour for enemy in enemies])
        self.ward = _to_int32_array([enemy.ward for enemy in enemies])
        self.keep_range = _to_float32_array([enemy.keep_range for enemy in enemies])
        self.weave = _to_float32_array([enemy.weave for enemy in enemies])
        self.split_groups = EnemyGroupColumns([enemy.splits_into for enemy in enemies], enemies)
        self.first_phase = _compute_offsets([1 + len(enemy.phases) for enemy in enemies])
        self.vulnerability = _to_float64_array(
            [1 - enemy.resistances.get(damage_type, 0) for enemy in enemies for damage_type in DAMAGE_TYPES]
        )
        """Indexed by `kind * len(DAMAGE_TYPES) + damage type`."""


class PhaseColumns:
    """The concatenated phases of all enemies. Each enemy's first phase is its spawn state."""

    def __init__(self, enemies: Table[Enemy]) -> None:
        counts = [
            len(attacks)
            for enemy in enemies
            for attacks in (enemy.attacks, *(phase.attacks for phase in enemy.phases))
        ]
        self.attack_count, self.first_attack = _to_int32_array(counts), _compute_offsets(counts)
        self.end_health_fraction = _to_float64_array(
            [
                threshold
                for enemy in enemies
                for threshold in (*(phase.below_health for phase in enemy.phases), 0)
            ]
        )
        """The health fraction at which the next phase begins, or 0 for the last phase."""
        self.speed = _to_float32_array(
            [speed for enemy in enemies for speed in (1, *(phase.speed for phase in enemy.phases))]
        )
        self.ward = _to_int32_array(
            [ward for enemy in enemies for ward in (enemy.ward, *(phase.ward for phase in enemy.phases))]
        )


class AffixColumn:
    """One field of every affix, and the operation that combines the values of a set."""

    def __init__(self, affixes: Table[Affix], field: str, operation: np.ufunc) -> None:
        self._values = _to_float32_array([getattr(affix, field) for affix in affixes])
        self._operation = operation

    def combine_values(self, masks: Array) -> F32:
        """Return the combined value for each affix mask, accumulated in float32 from the lowest bit up."""
        combined_values = np.full(len(masks), self._operation.identity, np.float32)
        for index in iterate_bits(masks):
            self._operation(
                combined_values, self._values[index], out=combined_values, where=masks & 1 << index != 0
            )
        return combined_values


class AffixColumns:
    def __init__(self, affixes: Table[Affix]) -> None:
        self.health, self.speed, self.size, self.cooldown = (
            AffixColumn(affixes, field, np.multiply) for field in ("health", "speed", "size", "cooldown")
        )
        self.armour, self.ward, self.regeneration = (
            AffixColumn(affixes, field, np.add) for field in ("armour", "ward", "regeneration")
        )


class ScheduledEvent(NamedTuple):
    """An event of an attack's clip, which is active from `start_tick` up to but excluding `end_tick`."""

    event: AttackEvent
    start_tick: int
    end_tick: int
    attack: int
    """The index of the attack that deals the event's damage."""


class AttackColumns:
    """The concatenated attacks of all enemies, then those of affixes, then those of `strike` events."""

    def __init__(self, enemies: Table[Enemy], affixes: Table[Affix]) -> None:
        attacks: list[Attack] = [attack for enemy in enemies for attack in enemy.all_attacks]
        self.records = attacks
        self.death_attack_by_affix: dict[int, int] = {}
        """Maps an affix's bit to the index of its on-death attack."""
        for index, affix in enumerate(affixes):
            if affix.on_death:
                self.death_attack_by_affix[1 << index] = len(attacks)
                attacks.append(affix.on_death)
        self.owners: list[Enemy | Affix] = [enemy for enemy in enemies for _ in enemy.all_attacks]
        self.owners += [affix for affix in affixes if affix.on_death]
        self.clips: dict[int, list[ScheduledEvent]] = {}
        """The events of each attack that has any, by attack index."""
        for index, attack in enumerate(tuple(attacks)):
            if attack.events:
                self.clips[index] = [self._schedule_event(index, event) for event in attack.events]
                self.owners += [self.owners[index]] * len(attack.strike_attacks)
        self.is_from_boss = np.array(
            [isinstance(owner, Enemy) and owner.rank == "boss" for owner in self.owners], np.bool_
        )
        self.clip_ticks = _to_int32_array(
            [seconds_to_ticks(attack.duration_sec) if attack.events else 0 for attack in attacks]
        )
        self.range = _to_float32_array([attack.range for attack in attacks])
        self.needs_line_of_sight = np.array(
            [bool(attack.shots or attack.dash_speed) for attack in attacks], np.bool_
        )
        self.windup_ticks = _to_int32_array([seconds_to_ticks(attack.windup_sec) for attack in attacks])
        self.cooldown_ticks = _to_int32_array([seconds_to_ticks(attack.cooldown_sec) for attack in attacks])
        self.damage = _to_float64_array([attack.damage for attack in attacks])
        self.parry = _to_int32_array([get_args(ParryRule).index(attack.parry) for attack in attacks])
        self.leap_ticks = _to_int32_array([seconds_to_ticks(attack.leap_sec) for attack in attacks])
        self.blink_distance = _to_float32_array([attack.blink_distance for attack in attacks])
        self.needs_line_of_sight &= self.blink_distance == 0
        self.dash_speed = _to_float32_array([attack.dash_speed * TICK_SECONDS for attack in attacks])
        self.dash_ticks = _to_int32_array([seconds_to_ticks(attack.dash_sec) for attack in attacks])
        self.shot_count = _to_int32_array([attack.shots for attack in attacks])
        self.shot_angle_step = np.radians([attack.shot_arc / max(attack.shots, 1) for attack in attacks])
        self.shot_speed = _to_float32_array([attack.shot_speed * TICK_SECONDS for attack in attacks])
        self.shot_turn_rate = np.radians([attack.shot_homing * TICK_SECONDS for attack in attacks])
        self.shell_count = _to_int32_array([attack.shells for attack in attacks])
        self.shell_radius = _to_float32_array([attack.shell_radius for attack in attacks])
        self.shell_scatter = _to_float32_array([attack.shell_scatter for attack in attacks])
        self.shell_ticks = _to_int32_array([seconds_to_ticks(attack.shell_sec) for attack in attacks])
        self.slam_radius = _to_float32_array([attack.slam_radius for attack in attacks])
        self.is_slam_at_self = np.array([attack.slam_at == "self" for attack in attacks], np.bool_)
        self.shockwave_radius = _to_float32_array([attack.shockwave_radius for attack in attacks])
        self.shockwave_speed = _to_float32_array(
            [attack.shockwave_speed * TICK_SECONDS for attack in attacks]
        )
        self.summon_groups = EnemyGroupColumns([attack.summon for attack in attacks], enemies)
        self.aura_radius = _to_float32_array([attack.aura_radius for attack in attacks])
        self.heal = _to_float64_array([attack.heal for attack in attacks])
        self.ward = _to_int32_array([attack.ward for attack in attacks])
        self.can_clash = np.array([attack.clashes for attack in attacks], np.bool_)
        self.puddle_ticks = _to_int32_array([seconds_to_ticks(attack.puddle_sec) for attack in attacks])
        self.is_self_destruct = np.array([attack.self_destructs for attack in attacks], np.bool_)
        self.repeat_count = _to_int32_array([attack.repeats for attack in attacks])
        self.repeat_ticks = _to_int32_array([seconds_to_ticks(attack.repeat_sec) for attack in attacks])
        self.repeat_turn = np.radians([attack.repeat_turn for attack in attacks])

    def _schedule_event(self, attack_index: int, event: AttackEvent) -> ScheduledEvent:
        """Convert the times of `event` to ticks. The attack of a strike is appended to `records`."""
        duration_ticks = seconds_to_ticks(self.records[attack_index].duration_sec)
        start_tick = min(round(event.at * duration_ticks), duration_ticks - 1)
        end_tick = round(event.until * duration_ticks) if isinstance(event, AttackHitbox) else 0
        if isinstance(event, AttackStrike):
            attack_index = len(self.records)
            # Telegraphs rotate a strike's shots by `repeat_turn`.
            self.records.append(event.attack.model_copy(update={"repeat_turn": event.turn}))
        return ScheduledEvent(event, start_tick, max(end_tick, start_tick + 1), attack_index)


class ZoneColumns:
    def __init__(self, zones: Table[Zone]) -> None:
        self.radius = _to_float32_array([zone.radius for zone in zones])
        self.duration_ticks = _to_int32_array([seconds_to_ticks(zone.duration_sec) for zone in zones])
        self.interval_ticks = _to_int32_array([seconds_to_ticks(zone.interval_sec) for zone in zones])
        self.damage_fraction = _to_float32_array([zone.damage_share for zone in zones])
        self.unit_weight = np.where(self.damage_fraction > 0, self.damage_fraction, np.float32(1))
        """The `weight` of one unmerged zone. It is never 0, so that harmless zones can be counted too."""
        self.pull_speed = _to_float32_array([zone.pull * TICK_SECONDS for zone in zones])


class MinionColumns:
    def __init__(self, minions: Table[Minion]) -> None:
        self.interval_ticks = _to_int32_array([seconds_to_ticks(minion.interval_sec) for minion in minions])
        self.duration_ticks = _to_int32_array([seconds_to_ticks(minion.duration_sec) for minion in minions])
        self.range = _to_float32_array([minion.range for minion in minions])
        self.speed = _to_float32_array([minion.speed * TICK_SECONDS for minion in minions])
        self.orbit_radius = _to_float32_array([minion.post for minion in minions])
        self.can_chase = np.array([minion.hunts for minion in minions], np.bool_)
        self.health = _to_float64_array([minion.health or np.inf for minion in minions])

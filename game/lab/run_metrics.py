"""Measures a run from its events: figures per wave, damage by source, and the cause of death."""

from collections.abc import Callable
from statistics import median
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import ValidationError

from game.campaign.builds.builds import extract_build
from game.campaign.builds.codes import encode_build
from game.campaign.camera_framing import CameraFraming
from game.campaign.commands import Command, StartWave
from game.campaign.game import Game
from game.campaign.state import BATTLE_PHASES
from game.campaign.waves.setup import is_endless
from game.content.catalog import Catalog
from game.content.records.attacks import Attack
from game.content.records.enemies import Affix
from game.core.arrays import Array
from game.core.clock import TICK_SECONDS, TICKS_PER_SECOND
from game.core.schema import stored_as
from game.sim.state.battle import Battle
from game.sim.state.events import Events, HeroDamageCause, HitEvents, StatusDamageEvents
from game.sim.state.shot_specs import DamageSource

SAMPLE_INTERVAL_TICKS = 15
MAX_PENDING_BATCHES = 256
"""Damage batches are summed in groups of this size, since a numpy call costs more than a small batch."""
ATTACK_NAME_BY_FIELD = {
    "events": "clip",
    "dash_speed": "dash",
    "shots": "shot",
    "shells": "shell",
    "puddle_sec": "puddle",
    "slam_radius": "slam",
    "shockwave_radius": "shockwave",
}


class WaveMetrics(NamedTuple):
    """The figures of one wave. `seconds` and the medians exclude its intro and result phases."""

    wave: Annotated[int, stored_as("wave")]
    encounter: Annotated[str, stored_as("encounter")]
    alive_median: Annotated[float, stored_as("alive_median")]
    on_screen_median: Annotated[float, stored_as("on_screen_median")]
    kills: Annotated[int, stored_as("kills")]
    health_lost: Annotated[float, stored_as("health_lost")]
    """The health that hits and timed effects removed. It excludes the shield, healing and cards' costs."""
    shield_lost: Annotated[float, stored_as("shield_lost")]
    seconds: Annotated[float, stored_as("seconds")]
    kills_per_second: Annotated[float, stored_as("kills_per_second")]
    gold: Annotated[int, stored_as("gold")]
    """The gold collected in the wave."""
    build: Annotated[str | None, stored_as("build")]
    """The build code at the start of the wave, or None if the build exceeds the limits of a code."""


class RunMetrics:
    """Wraps `Game.apply`, or `apply_command` if given. It reads the run and never modifies it."""

    def __init__(self, game: Game, apply_command: Callable[[Command], Events] | None = None) -> None:
        self._game, self._apply_command = game, apply_command or game.apply
        self._damage_totals = _DamageTotals(len(game.catalog.cards))
        self._wave_meter: _WaveMeter | None = None
        self._last_damage_cause: HeroDamageCause | None = None
        self.waves: list[WaveMetrics] = []
        """One entry for each wave that has ended, by victory or by death."""

    def apply(self, command: Command) -> Events:
        events, run = self._apply_command(command), self._game.run
        if wave_meter := self._wave_meter:
            self._damage_totals.add_events(events)
            wave_meter.record_tick(events)
            for hero_damage in events.hero_damage_events:
                if hero_damage.health_lost:
                    self._last_damage_cause = hero_damage.cause
            if run.phase not in BATTLE_PHASES:
                self.waves.append(wave_meter.build_metrics())
                self._wave_meter = None
        elif isinstance(command, StartWave) and run.battle:
            self._wave_meter = _WaveMeter(self._game, run.battle)
        return events

    def compute_damage_share(self) -> dict[str, float]:
        """Return the fraction of the damage per `DamageSource`. All are 0 if there was no damage."""
        damage = self._damage_totals.sum_by_source()
        fractions = damage / (damage.sum() or 1)
        return {source.name.lower(): round(fractions.item(source), 4) for source in DamageSource}

    def describe_cause_of_death(self) -> str | None:
        """Return `ENEMY: ATTACK`, `affix AFFIX: ATTACK` or `effect: EFFECT`, or None if the hero is alive."""
        if self._game.run.phase != "died":
            return None
        cause = self._last_damage_cause
        return _describe_cause(self._game.catalog, cause) if cause else "unknown"


class _WaveMeter:
    def __init__(self, game: Game, battle: Battle) -> None:
        run = game.run
        self._run, self._battle, self._framing = run, battle, CameraFraming(battle, game.catalog)
        self._wave = run.wave
        self._encounter = "endless" if is_endless(run, game.catalog) else f"wave_{run.wave:02}"
        try:
            self._build_code: str | None = encode_build(extract_build(run, include_backpack=True))
        except ValidationError:
            self._build_code = None
        self._initial_kill_count, self._initial_gold = run.statistics.kill_count, run.statistics.gold
        self._alive_counts: list[int] = []
        self._visible_counts: list[int] = []
        self._elapsed_ticks = 0
        self._health_lost = self._shield_lost = 0.0

    def record_tick(self, events: Events) -> None:
        for hero_damage in events.hero_damage_events:
            self._health_lost += hero_damage.health_lost
            self._shield_lost += hero_damage.shield_lost
        if self._run.phase != "wave":
            return
        self._elapsed_ticks += 1
        if self._elapsed_ticks % SAMPLE_INTERVAL_TICKS == 0:
            battle, hero = self._battle, self._battle.player.hero
            self._framing.follow_position(battle, hero.x, hero.y, SAMPLE_INTERVAL_TICKS * TICK_SECONDS)
            self._alive_counts.append(len(battle.enemies))
            self._visible_counts.append(self._framing.count_visible_enemies(battle))

    def build_metrics(self) -> WaveMetrics:
        statistics, seconds = self._run.statistics, max(self._elapsed_ticks, 1) / TICKS_PER_SECOND
        kill_count = statistics.kill_count - self._initial_kill_count
        return WaveMetrics(
            wave=self._wave,
            encounter=self._encounter,
            alive_median=float(median(self._alive_counts or [0])),
            on_screen_median=float(median(self._visible_counts or [0])),
            kills=kill_count,
            health_lost=round(self._health_lost, 2),
            shield_lost=round(self._shield_lost, 2),
            seconds=round(seconds, 2),
            kills_per_second=round(kill_count / seconds, 2),
            gold=statistics.gold - self._initial_gold,
            build=self._build_code,
        )


class _DamageTotals:
    """Sums hit damage by card and source, and status damage by card."""

    def __init__(self, card_count: int) -> None:
        self._hit_damage = np.zeros((card_count, len(DamageSource)))
        self._status_damage = np.zeros(card_count)
        self._pending_hits: list[HitEvents] = []
        self._pending_sources: list[Array] = []
        self._pending_statuses: list[StatusDamageEvents] = []

    def add_events(self, events: Events) -> None:
        self._pending_hits += events.hits
        self._pending_sources += events.hit_sources
        self._pending_statuses += events.status_damage
        if len(self._pending_hits) + len(self._pending_statuses) >= MAX_PENDING_BATCHES:
            self._flush_batches()

    def sum_by_source(self) -> Array:
        """A status records only its card, so its damage is divided like that card's hit damage."""
        self._flush_batches()
        card_damage = self._hit_damage.sum(axis=1)
        status_ratio = self._status_damage / np.where(card_damage > 0, card_damage, 1)
        damage: Array = (self._hit_damage * (1 + status_ratio[:, None])).sum(axis=0)
        return damage

    def _flush_batches(self) -> None:
        if self._pending_hits:
            card, damage = _concatenate_damage(self._pending_hits)
            index = card * len(DamageSource) + np.concatenate(self._pending_sources)
            self._hit_damage += np.bincount(index, damage, self._hit_damage.size).reshape(
                -1, len(DamageSource)
            )
        if self._pending_statuses:
            card, damage = _concatenate_damage(self._pending_statuses)
            self._status_damage += np.bincount(card, damage, len(self._status_damage))
        self._pending_hits, self._pending_sources, self._pending_statuses = [], [], []


def _concatenate_damage(batches: list[HitEvents] | list[StatusDamageEvents]) -> tuple[Array, Array]:
    """Return the `card` and `damage` columns of `batches`."""
    return np.concatenate([batch.card for batch in batches]), np.concatenate(
        [batch.damage for batch in batches]
    )


def _describe_cause(catalog: Catalog, cause: HeroDamageCause) -> str:
    if cause.attack is None:
        return f"effect: {cause.effect}"
    # Attacks are compared by identity, because two enemies may have equal ones.
    attacks = catalog.attack_columns
    owners = [
        f"affix {owner.id}" if isinstance(owner, Affix) else owner.id
        for attack, owner in zip(attacks.records, attacks.owners, strict=True)
        if attack is cause.attack
    ]
    if cause.enemy_kind is not None:
        owners.insert(0, catalog.enemies.records[cause.enemy_kind].id)
    return f"{owners[0]}: {_describe_attack(cause.attack)}"


def _describe_attack(attack: Attack) -> str:
    return (
        "+".join(name for field, name in ATTACK_NAME_BY_FIELD.items() if getattr(attack, field)) or "contact"
    )

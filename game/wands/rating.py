"""Estimates a wand's damage without simulating a battle, fast enough to rank every slot for an offer."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.records.cards import Action, Logic, TriggerEvent
from game.content.records.conditions import MoveEvent, Sensor, SensorValues
from game.content.records.stats import STATS
from game.core.clock import TICKS_PER_SECOND
from game.wands.casting import CastContext, CastOutcome, WandMemory, cast_program
from game.wands.compiler import compile_deck
from game.wands.deck import Deck
from game.wands.energy import compute_recharge_rate, compute_slot_costs
from game.wands.move_profile import MOVE_INTERVAL_SECONDS, MOVE_SENSOR_VALUES, NOMINAL_SENSOR_VALUES
from game.wands.program import Program
from game.wands.shot_cache import get_stat_values
from game.wands.shots import NO_INDEX, Shot, Volley

TRIGGER_PROBABILITIES: dict[TriggerEvent | None, float] = {"kill": 0.6, "ailing": 0.5, "elite": 0.08}
"""The estimated probability that each of these triggers fires in a crowd."""

SAMPLE_SITUATIONS: tuple[SensorValues, ...] = (
    {},
    {"enemies_near": 12, "enemy_distance": 100},
    {"enemies_near": 12, "enemy_distance": 160, "elites": 1},
    {},
    {"enemies_near": 12, "enemy_distance": 100},
    {"elites": 1},
)
"""The sensor overrides of each sampled cast. Counters with a period of 2 or 3 complete whole cycles."""

SAMPLE_ENERGY_PERCENTS = 100.0, 70.0, 35.0, 0.0


class EnergyBalance(NamedTuple):
    """The energy use of a wand that starts with a full core."""

    demand: float
    """The energy per second that casting without debt costs."""
    recharge: float
    burst_seconds: float
    """The time until the core is empty. Infinite if `demand` does not exceed `recharge`."""
    burst_factor: float
    """The ratio of the damage rate with a full core to the sustained rate."""
    bottleneck_slot: int | None
    """The slot with the largest share of `demand`, or None if the wand is never short of energy."""
    bottleneck_share: float


class WandRating(NamedTuple):
    dps: float
    """The sustained DPS on one target if every shot hits. Excludes statuses and cards with charges."""
    crowd_dps: float
    """A heuristic sustained DPS that rewards hitting several enemies and penalises low accuracy."""
    casts_per_second: float
    max_op_casts: tuple[CastOutcome, ...]
    """For each routine, the sampled cast that used the most ops."""
    energy: EnergyBalance
    move_casts: tuple[tuple[MoveEvent, CastOutcome], ...]
    """For each event of each routine, the sampled cast that used the most ops."""

    @property
    def can_overheat(self) -> bool:
        return any(cast.is_overheated for cast in self.list_casts())

    def list_casts(self) -> list[CastOutcome]:
        return [*self.max_op_casts, *(cast for _, cast in self.move_casts)]

    @property
    def is_energy_limited(self) -> bool:
        return self.energy.bottleneck_slot is not None


class _Sample(NamedTuple):
    """Consecutive casts of one routine."""

    move_event: MoveEvent | None
    casts: list[CastOutcome]


class _Rates(NamedTuple):
    """Amounts per second."""

    dps: float = 0
    crowd_dps: float = 0
    casts: float = 0
    energy: float = 0

    def add_scaled(self, other: _Rates, scale: float) -> _Rates:
        return _Rates(*[value + addend * scale for value, addend in zip(self, other, strict=True)])


def rate_deck(cast_context: CastContext, deck: Deck) -> WandRating:
    """Rate `deck`. The result is cached, since a purchase leaves most candidate decks unchanged."""
    catalog, stats, global_modifier_ids, sensors = cast_context
    return _compute_rating(
        catalog, get_stat_values(stats), tuple(global_modifier_ids), tuple(sensors.items()), deck
    )


@lru_cache(maxsize=512)
def _compute_rating(
    catalog: Catalog,
    stat_values: tuple[float, ...],
    global_modifier_ids: tuple[str, ...],
    sensor_items: tuple[tuple[Sensor, float], ...],
    deck: Deck,
) -> WandRating:
    stats = dict(zip(STATS, stat_values, strict=True))
    cast_context = CastContext(catalog, stats, global_modifier_ids, dict(sensor_items))
    program = compile_deck(catalog, deck)
    samples = _sample_routines(cast_context, program, SAMPLE_ENERGY_PERCENTS[0])
    burst = sustained = _compute_rates(catalog, program, samples)
    recharge = compute_recharge_rate(program.core, stats)
    if burst.energy > recharge:
        sustained = _compute_regulated_rates(cast_context, program, burst, recharge)
    balance = EnergyBalance(sustained.energy, recharge, inf, 1, None, 0)
    if program.core.energy and sustained.energy > recharge:
        sustained = _Rates().add_scaled(sustained, recharge / sustained.energy)
        slot_costs = compute_slot_costs(
            charge for _, casts in samples for cast in casts for charge in cast.energy_charges
        )
        bottleneck_slot = max(slot_costs, key=slot_costs.__getitem__)
        balance = balance._replace(
            burst_seconds=program.core.energy.capacity / (burst.energy - recharge),
            burst_factor=burst.crowd_dps / sustained.crowd_dps if sustained.crowd_dps else 1,
            bottleneck_slot=bottleneck_slot,
            bottleneck_share=slot_costs[bottleneck_slot] / sum(slot_costs.values()),
        )
    longest_casts = [(event, max(casts, key=lambda cast: cast.op_count)) for event, casts in samples]
    max_op_casts = tuple(cast for event, cast in longest_casts if not event)
    move_casts = tuple((event, cast) for event, cast in longest_casts if event)
    return WandRating(sustained.dps, sustained.crowd_dps, sustained.casts, max_op_casts, balance, move_casts)


def _compute_regulated_rates(
    cast_context: CastContext, program: Program, burst: _Rates, recharge: float
) -> _Rates:
    """Return the rates at the energy level where `program` settles, without the delay of any debt.

    They differ from `burst` only if `program` reads its energy.
    """
    rates = burst
    for energy_percent in SAMPLE_ENERGY_PERCENTS[1:] if program.reads_sensor("energy_percent") else ():
        samples = _sample_routines(cast_context, program, energy_percent)
        previous_rates, rates = rates, _compute_rates(cast_context.catalog, program, samples)
        if rates.energy <= recharge:
            # The energy oscillates between the two levels.
            fraction = (recharge - rates.energy) / (previous_rates.energy - rates.energy)
            rates = _Rates().add_scaled(previous_rates, fraction).add_scaled(rates, 1 - fraction)
            return rates._replace(energy=recharge)
    return rates


def _compute_rates(catalog: Catalog, program: Program, samples: list[_Sample]) -> _Rates:
    """Return the rates of the casts in `samples` without energy debt, summed over routines."""
    rates = _Rates()
    for move_event, casts in samples:
        volley = sum((cast.shots for cast in casts), ())
        totals = _Rates(
            _sum_damage(catalog, program, volley, _estimate_single_target, _can_hit_releasing_enemy),
            _sum_damage(catalog, program, volley, _estimate_crowd_damage),
            len(casts),
            sum(cast.energy_cost for cast in casts),
        )
        rates = rates.add_scaled(totals, _compute_sample_rate(program, move_event, casts))
    return rates


def _compute_sample_rate(program: Program, move_event: MoveEvent | None, casts: list[CastOutcome]) -> float:
    """Return how many times per second the whole sequence `casts` runs."""
    timer_rate = TICKS_PER_SECOND / sum(cast.delay_ticks for cast in casts)
    events = (move_event,) if move_event else program.core.casts_on
    move_rate = sum(1 / MOVE_INTERVAL_SECONDS[event] for event in events) / len(casts)
    return move_rate if move_event else min(move_rate or inf, timer_rate)


def _sample_routines(cast_context: CastContext, program: Program, energy_percent: float) -> list[_Sample]:
    return [
        _Sample(event, _sample_casts(cast_context, program, index, energy_percent, event))
        for index, routine in enumerate(program.routines)
        for event in (None, *routine.move_routines)
    ]


def _sample_casts(
    cast_context: CastContext,
    program: Program,
    routine_index: int,
    energy_percent: float,
    move_event: MoveEvent | None,
) -> list[CastOutcome]:
    tokens = (token for group in program.routines[routine_index].groups for token in group.iterate_tokens())
    is_variable = "shuffle_deck" in program.core.features or any(
        token.parameters
        or (isinstance(card := token.card, Logic) and (card.only_if or card.every > 1 or card.runs != "all"))
        for token in tokens
    )
    situations, memory = SAMPLE_SITUATIONS[: None if is_variable else 1], WandMemory()
    casting_event = move_event or next(iter(program.core.casts_on), None)
    move_sensors = MOVE_SENSOR_VALUES.get(casting_event, {}) if casting_event else {}
    sensor_samples: Iterator[SensorValues] = (
        {
            **cast_context.sensors,
            **NOMINAL_SENSOR_VALUES,
            **situation,
            **move_sensors,
            "chance": 100 * (index + 0.5) / len(situations),
            "energy_percent": energy_percent,
        }
        for index, situation in enumerate(situations)
    )
    return [
        cast_program(cast_context._replace(sensors=sensors), program, memory, routine_index, move_event)
        for sensors in sensor_samples
    ]


DamageEstimator = Callable[[Catalog, Shot], tuple[float, float]]
"""Returns a projectile's damage and the probability that it releases its payload."""


def _sum_damage(
    catalog: Catalog,
    program: Program,
    volley: Volley,
    estimator: DamageEstimator,
    payload_filter: Callable[[Shot, Shot], bool] | None = None,
) -> float:
    """Return the damage of `volley`, its payloads, and its minions over their whole duration.

    `payload_filter` takes a carrier and a shot of its payload, and returns whether that shot counts.
    """
    damage = 0.0
    for shot in volley:
        card = catalog.cards.records[shot.card]
        if isinstance(card, Action) and card.charges and "infinite_spells" not in program.core.features:
            continue
        direct_damage, trigger_probability = estimator(catalog, shot)
        damage += shot.projectile_count * direct_damage
        if shot.payload:
            payload = tuple(
                child for child in shot.payload if not payload_filter or payload_filter(shot, child)
            )
            payload_damage = _sum_damage(catalog, program, payload, estimator, payload_filter)
            damage += shot.projectile_count * trigger_probability * payload_damage
        if shot.minion != NO_INDEX:
            minion = catalog.minions.records[shot.minion]
            damage_per_cast = _sum_damage(catalog, program, shot.minion_volley, estimator, payload_filter)
            damage += shot.projectile_count * damage_per_cast * minion.duration_sec / minion.interval_sec
    return damage


def _can_hit_releasing_enemy(carrier: Shot, child: Shot) -> bool:
    """Return whether the payload shot `child` can damage the only target of `carrier`."""
    if carrier.trigger == "kill":
        return False
    return bool(carrier.trigger in ("timer", "near") or carrier.ghost or child.ghost or child.recall)


def _estimate_hit_damage(shot: Shot) -> float:
    return (
        shot.damage * (1 + shot.crit * (shot.crit_damage - 1)) * (1 + shot.growth * min(shot.lifetime, 1) / 2)
    )


def _estimate_zone_hits(catalog: Catalog, shot: Shot) -> tuple[float, float]:
    """Return the damage of the zone of `shot` as an equivalent hit count, and the zone's radius."""
    if shot.zone == NO_INDEX:
        return 0, 0
    zone = catalog.zones.records[shot.zone]
    return zone.damage_share * zone.duration_sec / zone.interval_sec, zone.radius * shot.area


def _estimate_single_target(catalog: Catalog, shot: Shot) -> tuple[float, float]:
    hit_count = (1 + bool(shot.recall)) if not shot.ghost else bool(shot.blast)
    trigger_probability = {"crit": shot.crit, "bounce": bool(shot.bounce)}.get(shot.trigger or "", 1)
    return _estimate_hit_damage(shot) * (
        hit_count + _estimate_zone_hits(catalog, shot)[0]
    ), trigger_probability


@lru_cache(maxsize=512)
def _estimate_crowd_damage(catalog: Catalog, shot: Shot) -> tuple[float, float]:
    hit_count = 1 + min(0.5 * shot.pierce, 2 + shot.radius / 8) + 0.6 * min(shot.bounce, 6)
    hit_count *= (1 + bool(shot.recall)) * _estimate_enemy_count(shot.blast * shot.area)
    if shot.ghost:
        hit_count = _estimate_enemy_count(shot.blast * shot.area) if shot.blast else 0
    zone_hits, zone_radius = _estimate_zone_hits(catalog, shot)
    bonus_multiplier = (
        1 + 0.35 * shot.statuses.bit_count() + 0.3 * shot.exploit + 0.1 * shot.slayer + shot.execute
    )
    accuracy = _estimate_accuracy(shot)
    trigger_probability = (
        _estimate_single_target(catalog, shot)[1] * TRIGGER_PROBABILITIES.get(shot.trigger, 1) * accuracy
    )
    if shot.ghost and shot.trigger not in ("expire", "timer", "near"):
        trigger_probability *= bool(shot.blast or zone_hits)
    return _estimate_hit_damage(shot) * (
        hit_count + 0.25 * zone_hits * _estimate_enemy_count(zone_radius)
    ) * bonus_multiplier * accuracy, trigger_probability


def _estimate_enemy_count(radius: float) -> float:
    return 1 + min(radius / 50, 3) * min(radius / 50, 3)


def _estimate_accuracy(shot: Shot) -> float:
    travel_distance = shot.speed * shot.lifetime
    if shot.acceleration < 0:
        travel_distance = min(travel_distance, shot.speed * shot.speed / -shot.acceleration / 2)
    effective_range = (
        400 if shot.blink else (shot.beam or shot.orbit or travel_distance) + shot.blast * shot.area
    )
    range_factor = min(0.2 + effective_range / 450, 1)
    if shot.homing and not shot.beam:
        return range_factor
    aim_error_degrees = shot.arc + shot.spread + 2 * abs((shot.aim + 180) % 360 - 180) + abs(shot.curve) / 4
    return range_factor * (0.85 - min(aim_error_degrees, 300) / 560)

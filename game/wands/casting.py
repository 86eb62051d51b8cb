"""Executes a routine once, including its payloads.

A cast is therefore a finite tree, and nothing recurses during combat.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from math import fsum, prod
from typing import Annotated, NamedTuple, cast

from game.content.catalog import Catalog
from game.content.records.cards import Action, Logic, Modifier, Register, Trigger
from game.content.records.conditions import (
    COMPARISONS,
    DEFAULT_SENSOR_VALUES,
    MoveEvent,
    Sensor,
    SensorValues,
)
from game.content.records.cores import Core
from game.content.records.shots import ShotModifier
from game.content.records.stats import Stats
from game.core.clock import seconds_to_ticks
from game.core.random import RandomStream
from game.core.schema import stored_as
from game.wands.compiler import compile_deck
from game.wands.deck import REGISTERS, create_standalone_deck
from game.wands.energy import EnergyCharge, SlotFactors
from game.wands.program import Group, Program, Routine, Token
from game.wands.shot_cache import get_shot_cache
from game.wands.shots import Shot, Volley, assign_summoner

OPS_PER_CPU = 8
MIN_OPS, MAX_OPS = 8, 200
MIN_DELAY_TICKS = 3
SECONDARY_DELAY_FRACTION = 0.25
REGISTER_LIMIT = 1e15


@dataclass(slots=True)
class WandMemory:
    """The state that a wand retains between casts."""

    registers: Annotated[dict[str, float], stored_as("registers")] = field(default_factory=dict)
    visit_counts: Annotated[dict[int, int], stored_as("visits")] = field(default_factory=dict)
    """The visit count of each counter card or card with charges, by slot index."""


class CastContext(NamedTuple):
    """The inputs of a cast other than the wand."""

    catalog: Catalog
    stats: Stats
    global_modifier_ids: Sequence[str] = ()
    """The ids of the modifiers that apply to every shot."""
    sensors: SensorValues = DEFAULT_SENSOR_VALUES


class CastOutcome(NamedTuple):
    shots: Volley
    op_count: int
    is_overheated: bool
    delay_ticks: int
    energy_charges: tuple[EnergyCharge, ...]

    @property
    def energy_cost(self) -> float:
        return fsum([charge.cost for charge in self.energy_charges])


def compute_op_budget(stats: Stats, core: Core) -> int:
    return min(max(int(OPS_PER_CPU * stats["cpu_limit"] * core.cpu), MIN_OPS), MAX_OPS)


def cast_program(
    cast_context: CastContext,
    program: Program,
    memory: WandMemory,
    routine_index: int = 0,
    move_event: MoveEvent | None = None,
) -> CastOutcome:
    """Run one routine of `program`, or the entry of its `move_routines` for `move_event`."""
    routine = program.routines[routine_index]
    interpreter = _Interpreter(cast_context, program.core, memory, move_event=move_event)
    result = interpreter.run_routine(routine.move_routines[move_event] if move_event else routine, ())
    if "persistent_memory" not in program.core.features:
        memory.registers.clear()
    return result


def cast_standalone_deck(
    cast_context: CastContext, cards: str, modifiers: tuple[ShotModifier, ...] = (), power: float = 1
) -> Volley:
    """Cast the space-separated `cards` without a wand, and return the shots."""
    program = _compile_standalone_deck(cast_context.catalog, cards)
    return (
        _Interpreter(cast_context, program.core, WandMemory(), power)
        .run_routine(program.routines[0], modifiers)
        .shots
    )


@lru_cache(maxsize=256)
def _compile_standalone_deck(catalog: Catalog, cards: str) -> Program:
    return compile_deck(catalog, create_standalone_deck(catalog, cards))


@lru_cache(maxsize=256)
def _draw_sort_keys(seed: str, count: int) -> tuple[float, ...]:
    """Cached because seeding costs as much as a cast, and every rating samples the same few seeds."""
    rng = RandomStream(seed)
    return tuple(rng.next_float() for _ in range(count))


class _OverheatedError(Exception):
    pass


class _JumpError(Exception):
    """Unwinds all open groups for a jump. Its argument is the target label."""


class _Scope(NamedTuple):
    """A group's output shots and delays, and its active modifiers. A payload has its own scope."""

    shots: list[Shot]
    delays: list[float]
    modifiers: tuple[ShotModifier, ...]
    modifier_factors: SlotFactors = ()
    energy_factor: float = 1
    """The product of the factors of the enclosing logic cards and triggers."""

    def add_modifier(self, modifier: ShotModifier, slot: int, sensors: SensorValues) -> _Scope:
        shots, delays, modifiers, modifier_factors, energy_factor = self
        count = 1
        if isinstance(modifier, Modifier):
            modifier_factors = (*modifier_factors, (slot, modifier.energy_factor))
            count = modifier.per.compute_count(sensors) if modifier.per else 1
        return _Scope(shots, delays, modifiers + (modifier,) * count, modifier_factors, energy_factor)

    def enter_logic(self, logic: Logic, slot: int, sensors: SensorValues) -> _Scope:
        scope = self.add_modifier(logic.bonus, slot, sensors) if logic.bonus else self
        if logic.energy_factor == 1:
            return scope
        return scope._replace(energy_factor=self.energy_factor * logic.energy_factor)


class _Interpreter:
    def __init__(
        self,
        cast_context: CastContext,
        core: Core,
        memory: WandMemory,
        power: float = 1,
        move_event: MoveEvent | None = None,
    ) -> None:
        self.sensors, self.move_event = cast_context.sensors, move_event
        self.cast_context, self.core, self.memory, self.power = (
            cast_context,
            core,
            memory,
            power * core.damage,
        )
        self.op_budget = self.remaining_ops = compute_op_budget(cast_context.stats, core)
        self.shot_cache = get_shot_cache(
            cast_context.catalog, cast_context.stats, cast_context.global_modifier_ids, self.power
        )
        self.summoning_shots: dict[tuple[int, ...], Shot] = {}
        self.energy_charges: list[EnergyCharge] = []

    def run_routine(self, routine: Routine, modifiers: tuple[ShotModifier, ...]) -> CastOutcome:
        groups = self._shuffle_groups(routine) if "shuffle_deck" in self.core.features else routine.groups
        scope = _Scope([], [], modifiers)
        is_overheated = False
        position = 0
        while position < len(groups) and not is_overheated:
            try:
                self._run_group(groups[position], scope)
                position += 1
            except _JumpError as jump:
                position = routine.labels[jump.args[0]]
            except _OverheatedError:
                is_overheated = True
        if (
            (final_token := routine.final_action)
            and isinstance(final_token.card, Action)
            and self._consume_charge(final_token, final_token.card)
        ):
            scope.shots.append(self._get_shot(final_token.card, final_token.bonuses))
        return CastOutcome(
            tuple(scope.shots),
            self.op_budget - self.remaining_ops,
            is_overheated,
            self._compute_delay_ticks(scope.delays),
            tuple(self.energy_charges),
        )

    def _shuffle_groups(self, routine: Routine) -> Sequence[Group]:
        """Shuffle the groups only between consecutive labels, so that jump targets stay valid."""
        sort_keys = iter(_draw_sort_keys(repr(self.cast_context.sensors["chance"]), len(routine.groups)))
        bounds = sorted({0, len(routine.groups), *routine.labels.values()})
        parts = (routine.groups[start:end] for start, end in pairwise(bounds))
        return [group for part in parts for group in sorted(part, key=lambda _: next(sort_keys))]

    def _compute_delay_ticks(self, delays: list[float]) -> int:
        max_delay = max(delays, default=0)
        seconds = self.core.delay_sec + max_delay + SECONDARY_DELAY_FRACTION * (fsum(delays) - max_delay)
        return max(seconds_to_ticks(seconds / self.cast_context.stats["attack_speed"]), MIN_DELAY_TICKS)

    def _run_group(self, group: Group, scope: _Scope) -> None:
        if (token := group.token) is None:
            self._run_groups(group.children, scope)
            return
        if not self.remaining_ops:
            raise _OverheatedError
        self.remaining_ops -= 1
        card = token.card
        if card.kind == "action" and not self._consume_charge(token, card):
            return
        if token.bonuses:
            scope = self._add_bonuses(scope, token)
        if card.delay_sec:
            scope.delays.append(card.delay_sec * prod([1 - modifier.haste for modifier in scope.modifiers]))
        if card.kind == "action":
            scope.shots.append(self._get_shot(card, scope.modifiers))
            if card.energy:
                self.energy_charges.append(
                    EnergyCharge(token.slot, card.energy * scope.energy_factor, scope.modifier_factors)
                )
            self._run_groups(group.children, scope)
        elif card.kind == "modifier":
            self._run_groups(group.children, scope.add_modifier(card, token.slot, self.sensors))
        elif card.kind == "trigger":
            energy_factor = scope.energy_factor * card.energy_factor * scope.shots[-1].projectile_count
            payload = self._add_bonuses(_Scope([], [], (), (), energy_factor), token)
            self._attach_payload(group.children, card, payload, scope.shots)
        elif card.kind == "logic":
            repeat_count = card.repeat + (card.per.compute_count(self.sensors) if card.per else 0)
            groups = self._select_groups(token, card, group.children) * repeat_count
            self._run_groups(groups, scope.enter_logic(card, token.slot, self.sensors))
        else:
            self._run_register(card, token.parameters)

    def _add_bonuses(self, scope: _Scope, token: Token) -> _Scope:
        for bonus in token.bonuses:
            # The only bonus with an energy factor is a modifier card in the bottom row of a matrix.
            scope = scope.add_modifier(bonus, token.slot + self.core.executable_slot_count, self.sensors)
        return scope

    def _run_groups(self, groups: tuple[Group, ...], scope: _Scope) -> None:
        for group in groups:
            self._run_group(group, scope)

    def _get_shot(self, action: Action, modifiers: tuple[ShotModifier, ...]) -> Shot:
        if not action.minion:
            return self.shot_cache.get_shot(action, modifiers)
        # A minion's volley may read the sensors, so it is cached only for the loops of this cast.
        key = id(action), *map(id, modifiers)
        if key not in self.summoning_shots:
            catalog, stats = self.cast_context.catalog, self.cast_context.stats
            # The card's damage, which scales with its tier, multiplies the minion's power.
            power = self.power * stats["minion_damage"] * action.shot.damage
            volley = cast_standalone_deck(
                self.cast_context, catalog.minions[action.minion].cast, modifiers, power
            )
            self.summoning_shots[key] = self.shot_cache.get_shot(action, modifiers)._replace(
                minion=catalog.minions.index(action.minion),
                minion_volley=assign_summoner(volley, catalog.cards.index(action.id)),
            )
        return self.summoning_shots[key]

    def _attach_payload(
        self, groups: tuple[Group, ...], trigger: Trigger, payload: _Scope, shots: list[Shot]
    ) -> None:
        try:
            self._run_groups(groups, payload)
        finally:
            # After a jump or an overheat, the carrier shot keeps the partially built payload.
            if payload.shots:
                timer, volley = float(trigger.after_sec), tuple(payload.shots)
                shots[-1] = shots[-1]._replace(trigger=trigger.when, timer=timer, payload=volley)

    def _record_visit(self, token: Token) -> int:
        visit_count = self.memory.visit_counts[token.slot] = self.memory.visit_counts.get(token.slot, 0) + 1
        return visit_count

    def _consume_charge(self, token: Token, action: Action) -> bool:
        is_unlimited = not action.charges or "infinite_spells" in self.core.features
        return is_unlimited or self._record_visit(token) <= action.charges

    def _select_groups(self, token: Token, logic: Logic, groups: tuple[Group, ...]) -> tuple[Group, ...]:
        if logic.on and logic.on != self.move_event:
            return ()
        cycle_count, remainder = (
            divmod(self._record_visit(token), logic.every)
            if logic.every > 1 or logic.runs == "in_turn"
            else (0, 0)
        )
        if remainder:
            return ()
        if logic.only_if and not logic.only_if.is_satisfied(self.cast_context.sensors):
            return groups[1:] if logic.runs == "either" else ()
        if logic.runs == "in_turn":
            return (groups[(cycle_count - 1) % len(groups)],)
        return groups[:1] if logic.runs == "either" else groups

    def _run_register(self, card: Register, parameters: tuple[str, ...]) -> None:
        match card.op, parameters:
            case (("set" | "add"), (register, value)):
                total = self._evaluate_operand(value) + (
                    self._evaluate_operand(register) if card.op == "add" else 0
                )
                self.memory.registers[register] = min(max(total, -REGISTER_LIMIT), REGISTER_LIMIT)
            case "jump", (label,):
                raise _JumpError(label)
            case "jump_if", (register, comparison, value, label):
                if COMPARISONS[comparison](self._evaluate_operand(register), self._evaluate_operand(value)):
                    raise _JumpError(label)

    def _evaluate_operand(self, operand: str) -> float:
        if operand in REGISTERS:
            return self.memory.registers.get(operand, 0.0)
        sensors = self.cast_context.sensors
        return sensors[cast(Sensor, operand)] if operand in sensors else float(operand)

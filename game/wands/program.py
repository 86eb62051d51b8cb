"""A compiled wand: the trees of groups that a cast traverses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from game.content.records.cards import Card, Logic, Modifier
from game.content.records.conditions import MoveEvent, Sensor
from game.content.records.cores import Core, Recipe
from game.content.records.shots import ShotModifier

InertReason = Literal["wrong_core", "missing_label", "repeated_label", "no_action", "no_group", "no_bonus"]
Hint = Literal["spent_on_register", "counts_casts", "never_bounces", "two_moves"]
InertSlots = dict[int, InertReason]


@dataclass(frozen=True, slots=True)
class Token:
    """A card in execution order, with the bonuses from its slot position."""

    slot: int
    card: Card
    parameters: tuple[str, ...] = ()
    tier: int = 1
    bonuses: tuple[ShotModifier, ...] = ()


@dataclass(frozen=True, slots=True)
class WireMarker:
    """Marks the start, a branch boundary or the end of the fork at `slot`, in execution order."""

    slot: int
    kind: Literal["fork", "next", "join"]


TokenSequence = list[Token | WireMarker]


@dataclass(frozen=True, slots=True)
class Group:
    """A card and its child groups. An action's only child is its trigger; a fork has no card."""

    token: Token | None
    children: tuple[Group, ...] = ()

    def iterate_tokens(self) -> Iterator[Token]:
        if self.token:
            yield self.token
        for child in self.children:
            yield from child.iterate_tokens()


@dataclass(frozen=True, slots=True)
class Routine:
    groups: tuple[Group, ...]
    labels: dict[str, int]
    """Maps each label to the index in `groups` at which execution resumes."""
    final_action: Token | None
    """An action that fires after every cast at no cost."""
    move_routines: dict[MoveEvent, Routine] = field(default_factory=dict)
    """The part of this routine that each event casts."""


@dataclass(frozen=True, slots=True)
class Fusion:
    first_slot: int
    second_slot: int
    recipe: Recipe


@dataclass(frozen=True, slots=True, eq=False)
class Program:
    core: Core
    routines: tuple[Routine, ...]
    """Each routine has its own cast timer. Only a core with `dual_stream` has two routines."""
    inert_slots: InertSlots
    """The reason why a card has no effect, by slot index."""
    hints: dict[int, Hint]
    """Warnings about valid but probably unintended cards, by slot index."""
    fusions: tuple[Fusion, ...]

    def iterate_tokens(self) -> Iterator[Token]:
        for routine in self.routines:
            for group in routine.groups:
                yield from group.iterate_tokens()
            if routine.final_action:
                yield routine.final_action

    @property
    def move_events(self) -> set[MoveEvent]:
        """The events that cast the core or any of its cards."""
        return set(self.core.casts_on).union(*(routine.move_routines for routine in self.routines))

    def scales_with_sensor(self, sensor: Sensor) -> bool:
        return any(
            isinstance(card, Logic | Modifier) and card.per and card.per.sensor == sensor
            for token in self.iterate_tokens()
            for card in (token.card, *token.bonuses)
        )

    def reads_sensor(self, sensor: Sensor) -> bool:
        return self.scales_with_sensor(sensor) or any(
            sensor in token.parameters
            or (isinstance(card := token.card, Logic) and card.only_if and card.only_if.sensor == sensor)
            for token in self.iterate_tokens()
        )

"""Cores, which hold cards, and the recipes that fuse cards in them."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.cards import MAX_SLOTS
from game.content.records.conditions import MoveEvent
from game.content.records.record import (
    RARITIES,
    Amount,
    Definition,
    Id,
    Pixels,
    Record,
    Reference,
    Seconds,
    ShopItem,
)

CoreFeature = Literal[
    "persistent_memory", "dual_stream", "shuffle_deck", "infinite_spells", "always_cast_last"
]


class CoreEnergy(Definition):
    capacity: Annotated[float, Field(ge=1, le=1e9)]
    recharge: Annotated[float, Field(ge=1, le=1e9)]
    """Energy per second, before `attack_speed` and `spare_wand_rate`."""


class Core(ShopItem):
    KEY_PREFIX = "CORE"
    topology: Literal["linear", "matrix", "circuit"] = "linear"
    slots: Annotated[int, Field(ge=1, le=MAX_SLOTS)]
    """The slot count. A matrix has two rows: the first half executes, and the second half is below it."""
    edges: tuple[tuple[int, int], ...] = ()
    """The wires of a circuit, as (source slot, target slot) pairs."""
    marks: tuple[tuple[int, Id], ...] = ()
    """Pairs of a slot index and the id of the bonus that it gives its card."""
    delay_sec: Seconds
    energy: CoreEnergy | None = None
    """If None, casts cost no energy."""
    damage: Amount = 1
    """The damage multiplier for all shots of this core."""
    cpu: Annotated[float, Field(ge=0.1, le=10)] = 1
    """The multiplier of the op budget."""
    range: Pixels = 520
    """The wand fires only if an enemy is within this distance."""
    features: tuple[CoreFeature, ...] = ()
    casts_on: tuple[MoveEvent, ...] = ()
    """If not empty, a ready wand casts only on one of these events."""
    deck: tuple[str, ...] = ()
    """The card ids that the core is sold with. `-` is an empty slot."""

    @property
    def has_registers(self) -> bool:
        return self.topology == "circuit" or "persistent_memory" in self.features

    @property
    def executable_slot_count(self) -> int:
        return self.slots // 2 if self.topology == "matrix" else self.slots

    def compute_slot_order(self) -> list[int]:
        """Return the slots in topological order, with ties in ascending slot order."""
        sorter = TopologicalSorter(
            {slot: [source for source, target in self.edges if target == slot] for slot in range(self.slots)}
        )
        sorter.prepare()
        order: list[int] = []
        while ready_slots := sorted(sorter.get_ready()):
            order += ready_slots
            sorter.done(*ready_slots)
        return order

    @model_validator(mode="after")
    def _validate_layout(self) -> Self:
        referenced_slots = [slot for edge in self.edges for slot in edge] + [slot for slot, _ in self.marks]
        checks = {
            f"a deck of {len(self.deck)} cards does not fit {self.slots} slots": len(self.deck) > self.slots,
            f"edges and marks must name slots from 0 to {self.executable_slot_count - 1}": any(
                not 0 <= slot < self.executable_slot_count for slot in referenced_slots
            ),
            "an edge is given twice": len(set(self.edges)) < len(self.edges),
            "a circuit has edges, and no other core does": bool(self.edges) != (self.topology == "circuit"),
            "a matrix needs an even number of slots": self.topology == "matrix" and self.slots % 2 == 1,
            "a circuit cannot have dual_stream": self.topology == "circuit"
            and "dual_stream" in self.features,
        }
        for message, has_failed in checks.items():
            if has_failed:
                raise ValueError(message)
        try:
            self.compute_slot_order()
        except CycleError as error:
            raise ValueError(f"the edges form a cycle: {' -> '.join(map(str, error.args[1]))}") from None
        return self

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield from (("deck", "card", card) for card in self.deck if card != "-")
        yield from (("marks", "bonus", bonus) for _, bonus in self.marks)


class Recipe(Record):
    pattern: tuple[str, str]
    """Two card ids or `tag:ELEMENT`s, matched in either order."""
    match: Literal["adjacent", "anywhere_in_deck"] = "adjacent"
    result_spell_id: Id
    consume_inputs: bool = True
    priority: Annotated[int, Field(ge=-1000, le=1000)] = 0
    """Among recipes with the same `match`, those with a higher value take their cards first."""
    rarity: Annotated[int, Field(ge=0, le=len(RARITIES) - 1)] = 0
    """An index into `RARITIES`. It breaks ties of `priority`."""
    vfx: Id | None = None
    """The effect that plays where the fused card is cast."""

    @property
    def rarity_index(self) -> int:
        """`rarity`, raised to rare if the recipe matches anywhere in the deck."""
        return max(self.rarity, RARITIES.index("rare") if self.match == "anywhere_in_deck" else 0)

    @property
    def precedence(self) -> tuple[int, int]:
        return self.priority, self.rarity_index

    def iterate_references(self) -> Iterator[Reference]:
        for part in self.pattern:
            yield "pattern", "element" if part.startswith("tag:") else "action", part.removeprefix("tag:")
        yield "result_spell_id", "action", self.result_spell_id
        if self.vfx:
            yield "vfx", "effect", self.vfx

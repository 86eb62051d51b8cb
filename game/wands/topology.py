"""Flattens a core's slots into execution order."""

from collections.abc import Iterator

from game.content.catalog import Catalog
from game.content.records.cards import Action, Modifier, Register
from game.content.records.cores import Core
from game.content.records.shots import ShotModifier
from game.wands.deck import Deck
from game.wands.program import InertSlots, Token, TokenSequence, WireMarker
from game.wands.tiers import get_card_at_tier

VIRTUAL_ROOT_SLOT = -1
"""A virtual predecessor of every slot that has no incoming edge."""


def flatten_deck(catalog: Catalog, deck: Deck, inert_slots: InertSlots) -> list[TokenSequence]:
    """Return one token sequence per routine of `deck`."""
    core = catalog.cores[deck.core]
    tokens = {
        slot: Token(slot, get_card_at_tier(catalog, card.id, card.tier), card.parameters, card.tier)
        for slot, card in enumerate(deck.slots)
        if card
    }
    bonuses: dict[int, list[ShotModifier]] = {}
    for slot, name in core.marks:
        bonuses.setdefault(slot, []).append(catalog.bonuses[name])
    if core.topology == "matrix":
        for lower_token in [
            tokens.pop(slot) for slot in range(core.executable_slot_count, core.slots) if slot in tokens
        ]:
            upper_slot = lower_token.slot - core.executable_slot_count
            if bonus := _get_support_bonus(catalog, lower_token, tokens.get(upper_slot)):
                bonuses.setdefault(upper_slot, []).append(bonus)
            else:
                inert_slots[lower_token.slot] = "no_bonus"
    for slot in bonuses.keys() & tokens.keys():
        token = tokens[slot]
        tokens[slot] = Token(slot, token.card, token.parameters, token.tier, tuple(bonuses[slot]))

    if core.topology == "circuit":
        return [list(_Circuit(core, tokens).traverse_from(VIRTUAL_ROOT_SLOT))]
    if "dual_stream" not in core.features:
        return [list(tokens.values())]
    split_slot = get_second_stream_start(core)
    return [
        [token for slot, token in tokens.items() if (slot >= split_slot) == is_second_stream]
        for is_second_stream in (False, True)
    ]


def get_second_stream_start(core: Core) -> int:
    return (core.executable_slot_count + 1) // 2


def _get_support_bonus(
    catalog: Catalog, lower_token: Token, upper_token: Token | None
) -> ShotModifier | None:
    if upper_token is None or isinstance(upper_token.card, Register):
        return None
    if isinstance(lower_token.card, Modifier):
        return lower_token.card
    if (
        isinstance(lower_token.card, Action)
        and isinstance(upper_token.card, Action)
        and lower_token.card.element == upper_token.card.element
    ):
        return catalog.bonuses["kinship"]
    return None


class _Circuit:
    """The dominator tree of a circuit. Each slot's parent is the last slot on every path to it."""

    def __init__(self, core: Core, tokens: dict[int, Token]) -> None:
        self._tokens = tokens
        self._predecessors = {
            slot: [source for source, target in core.edges if target == slot]
            for slot in core.compute_slot_order()
        }
        paths = {VIRTUAL_ROOT_SLOT: [VIRTUAL_ROOT_SLOT]}
        for slot, predecessors in self._predecessors.items():
            first_path, *other_paths = (paths[source] for source in predecessors or [VIRTUAL_ROOT_SLOT])
            paths[slot] = [
                *(
                    ancestor
                    for ancestor in first_path
                    if all(ancestor in other_path for other_path in other_paths)
                ),
                slot,
            ]
        self._dominated_slots = {
            dominator: [slot for slot in self._predecessors if paths[slot][-2] == dominator]
            for dominator in paths
        }

    def traverse_from(self, slot: int) -> Iterator[Token | WireMarker]:
        if slot in self._tokens:
            yield self._tokens[slot]
        branches = [child for child in self._dominated_slots[slot] if self._predecessors[child] == [slot]]
        is_fork = sum(slot in predecessors for predecessors in self._predecessors.values()) > 1
        sequences = [sequence for branch in branches if (sequence := list(self.traverse_from(branch)))]
        for index, sequence in enumerate(sequences):
            if is_fork:
                yield WireMarker(slot, "next" if index else "fork")
            yield from sequence
        if is_fork and sequences:
            yield WireMarker(slot, "join")
        for join_slot in self._dominated_slots[slot]:
            if join_slot not in branches:
                yield from self.traverse_from(join_slot)

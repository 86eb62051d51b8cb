"""Compiles a deck to a program: flatten, fuse, mark inert cards, parse. Compilation cannot fail."""

from collections import deque
from functools import lru_cache

from game.content.catalog import Catalog
from game.content.records.cards import Action, Logic, Modifier, Register, Trigger
from game.content.records.cores import Core
from game.wands.deck import Deck
from game.wands.hints import collect_hints
from game.wands.move_routines import add_move_routines
from game.wands.program import Fusion, Group, InertSlots, Program, Routine, Token, TokenSequence, WireMarker
from game.wands.resonance import apply_fusions
from game.wands.topology import flatten_deck


@lru_cache(maxsize=512)
def compile_deck(catalog: Catalog, deck: Deck) -> Program:
    """Compile `deck`. The result is cached, so a battle can store decks and compile only after edits."""
    core = catalog.cores[deck.core]
    inert_slots: InertSlots = {}
    fusions: list[Fusion] = []
    routines = []
    for tokens in flatten_deck(catalog, deck, inert_slots):
        final_action = _pop_final_action(tokens, core)
        tokens, new_fusions = apply_fusions(catalog, tokens)
        fusions += new_fusions
        routines.append(
            _parse_routine(
                _filter_triggers(_filter_registers(tokens, core, inert_slots), inert_slots),
                final_action,
                inert_slots,
            )
        )
    if core.topology == "matrix":
        lower_slots = (
            slot + core.executable_slot_count
            for slot in list(inert_slots)
            if slot < core.executable_slot_count
        )
        inert_slots |= {slot: "no_bonus" for slot in lower_slots if deck.slots[slot]}
    return Program(
        core, tuple(routines), dict(sorted(inert_slots.items())), collect_hints(routines), tuple(fusions)
    )


def _pop_final_action(tokens: TokenSequence, core: Core) -> Token | None:
    for item in tokens if "always_cast_last" in core.features else ():
        if (
            isinstance(item, Token)
            and item.slot == core.executable_slot_count - 1
            and isinstance(item.card, Action)
        ):
            tokens.remove(item)
            return item
    return None


def _is_card_type(item: Token | WireMarker, card_type: type) -> bool:
    return isinstance(item, Token) and isinstance(item.card, card_type)


def _get_register_op(item: Token | WireMarker) -> str | None:
    return item.card.op if isinstance(item, Token) and isinstance(item.card, Register) else None


def _filter_registers(tokens: TokenSequence, core: Core, inert_slots: InertSlots) -> TokenSequence:
    registers = [item for item in tokens if isinstance(item, Token) and _get_register_op(item)]
    token_by_label = {
        token.parameters[0]: token for token in reversed(registers) if _get_register_op(token) == "label"
    }
    for token in registers:
        if not core.has_registers:
            inert_slots[token.slot] = "wrong_core"
        elif _get_register_op(token) in ("jump", "jump_if") and token.parameters[-1] not in token_by_label:
            inert_slots[token.slot] = "missing_label"
        elif _get_register_op(token) == "label" and token_by_label[token.parameters[0]] is not token:
            inert_slots[token.slot] = "repeated_label"
    return [item for item in tokens if isinstance(item, WireMarker) or item.slot not in inert_slots]


def _filter_triggers(tokens: TokenSequence, inert_slots: InertSlots) -> TokenSequence:
    valid_tokens: TokenSequence = []
    for item in tokens:
        if _is_card_type(item, Trigger) and not (valid_tokens and _is_card_type(valid_tokens[-1], Action)):
            inert_slots[item.slot] = "no_action"
        else:
            valid_tokens.append(item)
    return valid_tokens


def _parse_routine(tokens: TokenSequence, final_action: Token | None, inert_slots: InertSlots) -> Routine:
    groups: list[Group] = []
    labels = {}
    queue = deque(tokens)
    while queue:
        if not _is_group_terminator(queue[0]):
            groups += filter(None, [_parse_group(queue, inert_slots)])
        # A wire marker here is the remainder of a fork that a label interrupted.
        elif isinstance(label := queue.popleft(), Token):
            labels[label.parameters[0]] = len(groups)
    return add_move_routines(Routine(tuple(groups), labels, final_action))


def _is_group_terminator(item: Token | WireMarker) -> bool:
    return item.kind != "fork" if isinstance(item, WireMarker) else _get_register_op(item) == "label"


def _parse_group(queue: deque[Token | WireMarker], inert_slots: InertSlots) -> Group | None:
    """Parse one group from the front of `queue`. Return None if the tokens end before it is complete."""
    if not queue or _is_group_terminator(queue[0]):
        return None
    token = queue.popleft()
    if isinstance(token, WireMarker):
        branches = _parse_branches(queue, inert_slots)
        return Group(None, branches) if branches else _parse_group(queue, inert_slots)
    if isinstance(token.card, Logic | Modifier | Trigger):
        child_count = token.card.groups if isinstance(token.card, Logic) else 1
        if children := tuple(
            child for _ in range(child_count) if (child := _parse_group(queue, inert_slots))
        ):
            return Group(token, children)
        inert_slots[token.slot] = "no_group"
        return None
    if queue and _is_card_type(queue[0], Trigger):
        return Group(token, tuple(filter(None, [_parse_group(queue, inert_slots)])))
    if queue and queue[0] == WireMarker(token.slot, "fork"):
        queue.popleft()
        return Group(None, (Group(token), *_parse_branches(queue, inert_slots)))
    return Group(token)


def _parse_branches(queue: deque[Token | WireMarker], inert_slots: InertSlots) -> tuple[Group, ...]:
    groups: list[Group] = []
    while queue and _get_register_op(next_item := queue[0]) != "label":
        if not _is_group_terminator(next_item):
            groups += filter(None, [_parse_group(queue, inert_slots)])
        elif queue.popleft() == WireMarker(next_item.slot, "join"):
            break
    return tuple(groups)

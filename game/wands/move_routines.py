"""Reduces a routine to the groups that run when one of the hero's moves casts it."""

from dataclasses import replace

from game.content.records.cards import Logic
from game.content.records.conditions import MOVE_EVENTS, MoveEvent
from game.wands.program import Group, Routine

_EMPTY_GROUP = Group(None)
"""Replaces a removed group, so that label indices and the branches of logic cards keep their positions."""


def add_move_routines(routine: Routine) -> Routine:
    """Return `routine` with an entry in `move_routines` for each event that one of its cards names."""
    events = {
        token.card.on
        for group in routine.groups
        for token in group.iterate_tokens()
        if isinstance(token.card, Logic)
    }
    move_routines = {
        event: Routine(tuple(_prune_group(group, event) for group in routine.groups), routine.labels, None)
        for event in MOVE_EVENTS
        if event in events
    }
    return replace(routine, move_routines=move_routines) if move_routines else routine


def _prune_group(group: Group, event: MoveEvent) -> Group:
    """Retain the cards that wait for `event`, their groups, and the cards that enclose them."""
    if group.token and isinstance(card := group.token.card, Logic) and card.on:
        return group if card.on == event else _EMPTY_GROUP
    children = tuple(_prune_group(child, event) for child in group.children)
    return _EMPTY_GROUP if all(child is _EMPTY_GROUP for child in children) else Group(group.token, children)

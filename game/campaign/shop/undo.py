"""Undo for the shop edits made since the offers last changed."""

from dataclasses import replace

from game.campaign.commands import CommandRejectedError
from game.campaign.state import Run, UndoState

MAX_UNDO_DEPTH = 50


def capture_undo_state(run: Run) -> UndoState:
    return UndoState(
        run.gold, tuple(run.decks), tuple(run.backpack), dict(run.passives), run.consumable, tuple(run.offers)
    )


def push_undo_state(run: Run, previous_state: UndoState) -> None:
    if previous_state != capture_undo_state(run):
        run.history = [*run.history[1 - MAX_UNDO_DEPTH :], previous_state]


def undo_last_edit(run: Run) -> None:
    if not run.history:
        raise CommandRejectedError("REFUSED_NO_UNDO")
    _restore_undo_state(run, run.history.pop())


def copy_for_preview(run: Run) -> Run:
    """Return a copy of `run` on which undoable commands can be applied without affecting `run`."""
    run_copy = replace(run, history=[], battle=None, upgrades=dict(run.upgrades))
    _restore_undo_state(run_copy, capture_undo_state(run))
    return run_copy


def _restore_undo_state(run: Run, undo_state: UndoState) -> None:
    run.gold, run.consumable, run.passives = undo_state.gold, undo_state.consumable, dict(undo_state.passives)
    run.decks, run.backpack, run.offers = (
        list(undo_state.decks),
        list(undo_state.backpack),
        list(undo_state.offers),
    )
    run.active_wand = min(run.active_wand, len(run.decks) - 1)

"""The persistent form of a run. It excludes the battle, so it contains ids and no content indices."""

from dataclasses import dataclass, replace
from typing import Annotated

from game.campaign.notices import Notice
from game.campaign.persistence.adaptation import build_death_scene
from game.campaign.persistence.repair import repair_run
from game.campaign.state import BATTLE_PHASES, Run
from game.campaign.wave_loop import start_wave
from game.content.catalog import Catalog
from game.content.records.record import SignedAmount
from game.core.schema import JsonObject, deserialize, serialize, stored_as


@dataclass(frozen=True, slots=True)
class SavedRun:
    run: Annotated[Run, stored_as("state")]
    """Never mutated, so another thread may write it. The phase "wave" denotes the start of that wave."""
    death_position: Annotated[tuple[SignedAmount, SignedAmount] | None, stored_as("fell_at")] = None


def create_saved_run(run: Run) -> SavedRun:
    """Return a `SavedRun` that shares no mutable state with `run`."""
    hero = run.battle.player.hero if run.battle and run.phase == "died" else None
    state = replace(copy_without_battle(run), phase="wave" if run.phase in BATTLE_PHASES else run.phase)
    return SavedRun(state, (hero.x, hero.y) if hero else None)


def restore_saved_run(saved_run: SavedRun, catalog: Catalog) -> tuple[Run, list[Notice]]:
    """Return a playable run, and notices of the changes made to adapt it to `catalog`."""
    run = copy_without_battle(saved_run.run)
    notices = repair_run(run, catalog)
    if run.phase in BATTLE_PHASES:
        start_wave(run, catalog)
    elif run.phase == "died":
        build_death_scene(run, catalog, saved_run.death_position)
    return run, notices


def copy_without_battle(run: Run) -> Run:
    """Return a deep copy of `run` without its battle. The immutable undo states are shared."""
    run_copy: Run = deserialize(Run, serialize(replace(run, battle=None, history=[])))
    run_copy.history = list(run.history)
    return run_copy


def migrate_saved_run_v1(saved_run: JsonObject) -> JsonObject:
    """Migrate version 1, which nested the inventory in an object and stored the backpack as a string."""

    def split_backpack(inventory: JsonObject) -> JsonObject:
        cards = [None if token == "-" else token for token in inventory["backpack"].split()]
        return inventory | {"backpack": cards}

    history = [split_backpack(inventory) for inventory in saved_run["undo"]]
    position = saved_run["fell_at"]
    return {
        "state": saved_run | split_backpack(saved_run["belongings"]) | {"history": history, "battle": None},
        "fell_at": position and [position["x"], position["y"]],
    }

"""Retrying a lost wave, and changing the difficulty during a run."""

from game.campaign.commands import CommandRejectedError
from game.campaign.state import Run, Shade
from game.content.catalog import Catalog


def can_retry(run: Run, catalog: Catalog) -> bool:
    return run.phase == "died" and catalog.difficulties[run.difficulty].retry != "none"


def retry_wave(run: Run, catalog: Catalog) -> None:
    """Return to the preceding shop. In "shade" mode, the gold moves to a shade at the death position.

    Any earlier shade is discarded.
    """
    if not can_retry(run, catalog) or run.battle is None:
        raise CommandRejectedError
    hero, run.shade = run.battle.player.hero, None
    if run.gold and catalog.difficulties[run.difficulty].retry == "shade":
        run.shade, run.gold = Shade(hero.x, hero.y, run.gold), 0
    run.phase, run.battle, run.history = "shop", None, []
    run.retry_count += 1


def list_other_difficulties(run: Run, catalog: Catalog) -> list[str]:
    """Return the difficulties that `run` may switch to, starting with the next harder one."""
    if catalog.difficulties[run.difficulty].locked:
        return []
    names = [difficulty.id for difficulty in catalog.difficulties if not difficulty.locked]
    current_index = names.index(run.difficulty)
    return names[current_index + 1 :] + names[:current_index]


def change_difficulty(run: Run, catalog: Catalog, name: str) -> None:
    """Set the difficulty to `name`. A running battle keeps its original difficulty."""
    if name not in list_other_difficulties(run, catalog):
        raise CommandRejectedError
    run.difficulty, run.suspended.difficulty = name, None


def record_difficulty(run: Run, catalog: Catalog) -> None:
    """Update `run.lowest_difficulty`. Call it whenever the difficulty affects enemies or prices."""
    run.lowest_difficulty = min(run.lowest_difficulty, run.difficulty, key=catalog.difficulties.index)
    run.suspended.lowest_difficulty = None

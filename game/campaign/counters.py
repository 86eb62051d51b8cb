"""A run's achievement counters, and the values retained once the run is assisted."""

from game.campaign.shop.inventory import iterate_cards
from game.campaign.state import Run, UnassistedProgress
from game.content.catalog import Catalog
from game.content.records.cards import Action
from game.core.clock import TICKS_PER_SECOND


def get_last_played_wave(run: Run) -> int:
    return max(run.wave - (run.phase == "shop"), 1)


def count_cleared_waves(run: Run) -> int:
    return run.wave - (run.phase not in ("upgrade", "cleared"))


def has_won(run: Run, catalog: Catalog) -> bool:
    return count_cleared_waves(run) >= len(catalog.waves)


def compute_counters(run: Run, catalog: Catalog) -> dict[str, float]:
    """Return the run's counters, keyed by `Achievement.counter_key`. They freeze once the run is assisted."""
    if run.is_assisted:
        return dict(run.unassisted_progress.counters)
    statistics = run.statistics
    counter_values: dict[str, float] = {
        "runs": int(statistics.elapsed_ticks > 0),
        "waves": count_cleared_waves(run),
        "seconds": statistics.elapsed_ticks // TICKS_PER_SECOND,
        "kills": statistics.kill_count,
        "damage": statistics.damage,
        "gold": statistics.gold,
        "recipes": len(run.recipes),
        "peak_enemies": statistics.peak_enemy_count,
        "level": run.level,
        "tier": max((card_instance.tier for _, card_instance in iterate_cards(run)), default=0),
    }
    counter_values |= {f"moves:{move}": count for move, count in statistics.action_counts.items()}
    if has_won(run, catalog):
        beaten_difficulties = catalog.difficulties.records[
            : catalog.difficulties.index(run.lowest_difficulty) + 1
        ]
        counter_values |= {"wins": 1} | {f"wins:{difficulty.id}": 1 for difficulty in beaten_difficulties}
    for name, damage in statistics.damage_by_card.items():
        if name in catalog.cards.indices and isinstance(card := catalog.cards[name], Action):
            counter_values[f"damage:{card.element}"] = (
                counter_values.get(f"damage:{card.element}", 0) + damage
            )
    return {name: float(count) for name, count in counter_values.items()}


def compute_unassisted_progress(run: Run, catalog: Catalog) -> UnassistedProgress:
    """Return the progress that counts for the profile. Call it before marking `run` as assisted."""
    return (
        run.unassisted_progress
        if run.is_assisted
        else UnassistedProgress(compute_counters(run, catalog), tuple(run.recipes))
    )


def mark_assisted(run: Run, catalog: Catalog) -> None:
    """Mark `run` as assisted. Its progress up to this point still counts."""
    run.unassisted_progress, run.is_assisted = compute_unassisted_progress(run, catalog), True

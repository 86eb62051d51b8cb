"""The campaign's balance targets, and their values in a sweep."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from statistics import fmean, median
from typing import NamedTuple

from game.lab.sweep.trials import TrialResult

ALIVE_TARGETS = {1: 15, 4: 80, 8: 250, 12: 600, 16: 1200, 19: 2000}
"""The median number of living enemies, by wave."""
ALIVE_TOLERANCE = 0.25
KILL_RATE_WAVE, FIRST_DANGEROUS_WAVE = 19, 4
FINAL_WAVE_RANGES = {
    "no_cards": (-inf, 8),
    "actions_only": (-inf, 14),
    "stationary": (-inf, 6),
    "novice": (7, 14),
}
WIN_RATE_RANGES = {
    ("skilled", "normal"): (0.5, 0.8),
    ("actions_only", "normal"): (0.0, 0.0),
    ("novice", "easy"): (0.5, inf),
}


class TargetRow(NamedTuple):
    bot: str
    measure: str
    minimum: float
    maximum: float
    value: float | None
    """None if the sweep has no runs that measure it."""
    run_count: int
    format_spec: str = ",.0f"

    @property
    def is_met(self) -> bool:
        return self.value is not None and self.minimum <= self.value <= self.maximum

    def format_target(self) -> str:
        minimum, maximum = format(self.minimum, self.format_spec), format(self.maximum, self.format_spec)
        if self.minimum == -inf:
            return f"{maximum} or less"
        if self.maximum == inf:
            return f"{minimum} or more"
        return minimum if self.minimum == self.maximum else f"{minimum} to {maximum}"


def measure_targets(results: Sequence[TrialResult], campaign_wave_count: int) -> list[TargetRow]:
    """Return one row per target. The difficulty is Normal unless the row names another."""

    def select_runs(bot: str, difficulty: str = "normal", min_wave_count: int = 1) -> list[TrialResult]:
        return [
            result
            for result in results
            if (result.trial.bot, result.trial.difficulty) == (bot, difficulty)
            and result.trial.waves >= min_wave_count
        ]

    rows = [
        *_measure_waves([result for result in select_runs("skilled") if result.waves]),
        *_measure_endings(select_runs("skilled", min_wave_count=campaign_wave_count), campaign_wave_count),
    ]
    for (bot, difficulty), win_rate_range in WIN_RATE_RANGES.items():
        wins = [
            run.survived >= campaign_wave_count for run in select_runs(bot, difficulty, campaign_wave_count)
        ]
        measure = "Wins" if difficulty == "normal" else f"Wins on {difficulty.title()}"
        rows.append(TargetRow(bot, measure, *win_rate_range, _compute_mean(wins), len(wins), ".0%"))
    for bot, wave_range in FINAL_WAVE_RANGES.items():
        runs = select_runs(bot)
        final_wave = _compute_median([_get_final_wave(run, campaign_wave_count) for run in runs])
        rows.append(
            TargetRow(
                bot,
                "Median final wave",
                *wave_range,
                None if final_wave == inf else final_wave,
                len(runs),
                "g",
            )
        )
    return sorted(rows, key=lambda row: (row.bot != "skilled", row.bot))


def _measure_waves(runs: Sequence[TrialResult]) -> Iterator[TargetRow]:
    waves = [wave for run in runs for wave in run.waves]
    for number, target in ALIVE_TARGETS.items():
        counts = [wave.alive_median for wave in waves if wave.wave == number]
        target_range = target * (1 - ALIVE_TOLERANCE), target * (1 + ALIVE_TOLERANCE)
        yield TargetRow(
            "skilled", f"Enemies alive in wave {number}", *target_range, _compute_median(counts), len(counts)
        )
    fractions = [wave.on_screen_median / wave.alive_median for wave in waves if wave.alive_median]
    yield TargetRow(
        "skilled", "Share of them on screen", 0.4, inf, _compute_median(fractions), len(runs), ".0%"
    )
    rates = [wave.kills_per_second for wave in waves if wave.wave == KILL_RATE_WAVE]
    yield TargetRow(
        "skilled", f"Kills a second in wave {KILL_RATE_WAVE}", 150, inf, _compute_median(rates), len(rates)
    )
    losses = [wave.health_lost > 0 for wave in waves if wave.wave >= FIRST_DANGEROUS_WAVE]
    measure = f"Waves that cost health, from wave {FIRST_DANGEROUS_WAVE}"
    yield TargetRow("skilled", measure, 0.5, inf, _compute_mean(losses), len(runs), ".0%")


def _measure_endings(runs: Sequence[TrialResult], campaign_wave_count: int) -> Iterator[TargetRow]:
    deaths = Counter(run.survived for run in runs if run.survived < campaign_wave_count)
    fraction = max(deaths.values()) / deaths.total() if deaths else None
    yield TargetRow("skilled", "Deaths in the deadliest wave", -inf, 0.4, fraction, deaths.total(), ".0%")
    shares = [
        run.damage_share["wands"] for run in runs if run.survived >= campaign_wave_count and run.damage_share
    ]
    yield TargetRow(
        "skilled", "Wands' share of the damage in wins", 0.75, inf, _compute_mean(shares), len(shares), ".0%"
    )


def _get_final_wave(run: TrialResult, campaign_wave_count: int) -> float:
    """Return the last campaign wave that `run` played, or infinity if it was stopped before it ended."""
    if run.is_victory and run.survived < campaign_wave_count:
        return inf
    return min(run.survived + 1, campaign_wave_count)


def _compute_median(values: Sequence[float]) -> float | None:
    return median(values) if values else None


def _compute_mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None

"""A single bot run in a sweep: its parameters and its result."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from game.campaign.game import Game, RunConfig
from game.campaign.persistence.snapshot import compute_digest
from game.content.catalog import Catalog
from game.content.fingerprint import compute_fingerprint
from game.content.loading.loader import load_catalog
from game.core.errors import UserError
from game.core.schema import stored_as
from game.lab.bots.policies import BOTS, play_waves
from game.lab.run_metrics import RunMetrics, WaveMetrics


class Trial(NamedTuple):
    seed: Annotated[int, stored_as("seed")]
    bot: Annotated[str, stored_as("bot")]
    hero: Annotated[str, stored_as("hero")]
    difficulty: Annotated[str, stored_as("difficulty")]
    waves: Annotated[int, stored_as("waves")]


class TrialResult(NamedTuple):
    trial: Annotated[Trial, stored_as("trial")]
    outcome: Annotated[str, stored_as("outcome")]
    survived: Annotated[int, stored_as("survived")]
    """The number of waves survived."""
    ticks: Annotated[int, stored_as("ticks")]
    kills: Annotated[int, stored_as("kills")]
    peak_enemies: Annotated[int, stored_as("peak_enemies")]
    level: Annotated[int, stored_as("level")]
    cards: Annotated[tuple[str, ...], stored_as("cards")]
    """Ids of the cards in the wands at the end of the run."""
    damage_by_card: Annotated[dict[str, float], stored_as("damage")]
    """Total damage per card id."""
    digest: Annotated[str, stored_as("digest")]
    waves: Annotated[tuple[WaveMetrics, ...], stored_as("wave_metrics")] = ()
    """Empty in a result from 0.2.1, which also has no `damage_share` and no `cause_of_death`."""
    damage_share: Annotated[dict[str, float] | None, stored_as("damage_share")] = None
    cause_of_death: Annotated[str | None, stored_as("cause_of_death")] = None

    @property
    def is_victory(self) -> bool:
        return self.outcome != "died"


def plan_trials(
    run_count: int,
    first_seed: int,
    bots: Sequence[str],
    heroes: Sequence[str],
    difficulties: Sequence[str],
    wave_count: int,
) -> list[Trial]:
    """Return `run_count` trials with consecutive seeds, cycling through the combinations.

    A shorter plan is a prefix of a longer one.
    """
    trials = []
    for index in range(run_count):
        round_index, bot_index = divmod(index, len(bots))
        cycle_index, hero_index = divmod(round_index, len(heroes))
        # Offset by `hero_index`, so that even a few runs cover every difficulty.
        difficulty = difficulties[(cycle_index + hero_index) % len(difficulties)]
        trials.append(Trial(first_seed + index, bots[bot_index], heroes[hero_index], difficulty, wave_count))
    return trials


def run_trial(mods: tuple[Path, ...], content_fingerprint: str, trial: Trial) -> TrialResult:
    """Play `trial` and return its result. Runs in a worker, which may be on another machine."""
    game = Game.start(
        _load_verified_catalog(mods, content_fingerprint), RunConfig(trial.seed, trial.hero, trial.difficulty)
    )
    metrics = RunMetrics(game)
    play_waves(game, BOTS[trial.bot](trial.seed), trial.waves, apply_command=metrics.apply)
    run, statistics = game.run, game.run.statistics
    return TrialResult(
        trial=trial,
        outcome=run.phase if game.is_over else "stopped",
        survived=run.wave - 1 if run.phase == "died" else trial.waves,
        ticks=statistics.elapsed_ticks,
        kills=statistics.kill_count,
        peak_enemies=statistics.peak_enemy_count,
        level=run.level,
        cards=tuple(sorted({card.id for deck in run.decks for card in deck.slots if card})),
        damage_by_card=statistics.damage_by_card,
        digest=compute_digest(run),
        waves=tuple(metrics.waves),
        damage_share=metrics.compute_damage_share(),
        cause_of_death=metrics.describe_cause_of_death(),
    )


@lru_cache(maxsize=1)
def _load_verified_catalog(mods: tuple[Path, ...], content_fingerprint: str) -> Catalog:
    catalog = load_catalog(mods)
    if compute_fingerprint(catalog) != content_fingerprint:
        raise UserError(
            "a worker has other content: it needs the same game, and the same mods at the same paths"
        )
    return catalog

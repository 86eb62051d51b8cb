"""The player's progress across all runs."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from game.campaign.meta.history import RunSummary
from game.content.records.achievements import PEAK_METRICS
from game.content.records.record import Id, StoredModel, Total
from game.core.schema import stored_as

MAX_HISTORY_LENGTH = 50


class Profile(StoredModel):
    """Progress across runs. Unknown ids are retained, because a disabled mod may be enabled again."""

    recipes: Annotated[frozenset[Id], stored_as("recipes")] = frozenset()
    achievements: Annotated[tuple[Id, ...], stored_as("achievements")] = ()
    """Achievement ids, in the order earned."""
    totals: Annotated[dict[str, Total], stored_as("totals")] = Field(default_factory=dict)
    """The sum of each counter over all finished runs."""
    best_counters: Annotated[dict[str, Total], stored_as("bests")] = Field(default_factory=dict)
    """The maximum of each counter in a single finished run."""
    history: Annotated[tuple[RunSummary, ...], stored_as("history")] = ()
    """Finished runs, newest first."""

    def add_finished_run(self, summary: RunSummary, run_counters: Mapping[str, float]) -> Profile:
        totals, best_counters = dict(self.totals), dict(self.best_counters)
        for name, count in run_counters.items():
            best_counters[name] = max(best_counters.get(name, 0), count)
            if name not in PEAK_METRICS:
                totals[name] = totals.get(name, 0) + count
        history = (summary, *self.history)[:MAX_HISTORY_LENGTH]
        return self.model_copy(update={"totals": totals, "best_counters": best_counters, "history": history})

    def merge_unlocks(self, other: Profile) -> Profile:
        """Return this profile with the recipes and achievements of `other` too."""
        achievements = tuple(dict.fromkeys((*self.achievements, *other.achievements)))
        return self.model_copy(update={"recipes": self.recipes | other.recipes, "achievements": achievements})

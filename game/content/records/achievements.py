"""Local achievements, and the heroes that they unlock."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.record import Id, NamedRecord, Reference

AchievementMetric = Literal[
    "runs", "waves", "wins", "kills", "damage", "gold", "moves", "recipes", "peak_enemies", "level", "tier",
]  # fmt: skip

PEAK_METRICS: tuple[AchievementMetric, ...] = ("peak_enemies", "level", "tier")
"""Metrics that record a maximum, and so do not accumulate over runs."""

FILTER_KIND_BY_METRIC: dict[AchievementMetric, str] = {
    "wins": "difficulty",
    "damage": "element",
    "moves": "move",
}


class Achievement(NamedRecord):
    KEY_PREFIX = "ACHIEVEMENT"
    feat: AchievementMetric
    of: Id | None = None
    """Filters `feat`: the minimum difficulty for `wins`, an element for `damage`, a move for `moves`."""
    need: Annotated[int, Field(ge=1, le=10**15)] = 1
    lifetime: bool = False
    """If true, progress accumulates over all runs. Otherwise a single run must reach `need`."""
    unlocks: Id | None = None
    """The id of a hero that is locked until this achievement is earned."""

    @property
    def counter_key(self) -> str:
        return f"{self.feat}:{self.of}" if self.of else self.feat

    @property
    def goal_key(self) -> str:
        """The translation key of the goal description. Each move has its own key."""
        qualifier = self.of if self.feat == "moves" else self.of and FILTER_KIND_BY_METRIC[self.feat]
        return "_".join(filter(None, ("GOAL", self.feat, qualifier))).upper()

    @model_validator(mode="after")
    def _validate_goal(self) -> Self:
        if self.of and self.feat not in FILTER_KIND_BY_METRIC:
            raise ValueError(f"only these feats take `of`: {', '.join(FILTER_KIND_BY_METRIC)}")
        if self.feat == "moves" and not self.of:
            raise ValueError("the feat 'moves' needs `of`")
        if self.lifetime and self.feat in PEAK_METRICS:
            raise ValueError(f"the feat '{self.feat}' does not add up over a lifetime")
        if self.feat in ("runs", "wins") and self.need > 1 and not self.lifetime:
            raise ValueError(f"more than one of '{self.feat}' needs lifetime")
        return self

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "feat", "translation", self.goal_key
        if self.of and self.feat != "moves":
            yield "of", FILTER_KIND_BY_METRIC[self.feat], self.of
        if self.unlocks:
            yield "unlocks", "hero", self.unlocks

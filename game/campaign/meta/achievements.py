"""Achievement progress, awards and hero unlocks."""

from collections.abc import Mapping
from dataclasses import dataclass

from game.campaign.counters import compute_counters
from game.campaign.meta.profile import Profile
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.achievements import PEAK_METRICS, Achievement


@dataclass(frozen=True, slots=True)
class AchievementProgress:
    achievement: Achievement
    current_count: int
    """Clamped to `required_count`."""
    required_count: int
    is_earned: bool


def compute_progress(profile: Profile, catalog: Catalog, run: Run | None = None) -> list[AchievementProgress]:
    """Return the progress of every achievement.

    `run` is the active run, which `profile` does not include until it ends.
    """
    run_counters = compute_counters(run, catalog) if run else {}
    progress_entries = []
    for achievement in catalog.achievements:
        is_earned = achievement.id in profile.achievements
        current_count = (
            achievement.need
            if is_earned
            else int(
                min(_compute_current_count(achievement, profile, catalog, run_counters), achievement.need)
            )
        )
        progress_entries.append(AchievementProgress(achievement, current_count, achievement.need, is_earned))
    return progress_entries


def award_achievements(profile: Profile, catalog: Catalog, run: Run) -> tuple[Profile, list[Achievement]]:
    """Return `profile` with the recipes and achievements of `run`, and the new achievements.

    The same `profile` object is returned if nothing is new.
    """
    recipes = run.unassisted_progress.recipes if run.is_assisted else run.recipes
    if not profile.recipes.issuperset(recipes):
        profile = profile.model_copy(update={"recipes": profile.recipes.union(recipes)})
    progress_entries = compute_progress(profile, catalog, run)
    if new_achievements := [
        entry.achievement
        for entry in progress_entries
        if entry.current_count == entry.required_count and not entry.is_earned
    ]:
        names = (*profile.achievements, *(achievement.id for achievement in new_achievements))
        profile = profile.model_copy(update={"achievements": names})
    return profile, new_achievements


def find_unlock_requirement(profile: Profile, catalog: Catalog, hero: str) -> Achievement | None:
    """Return an achievement that unlocks `hero`, or None if the hero is already unlocked.

    If several achievements unlock the hero, any one is sufficient.
    """
    requirements = [achievement for achievement in catalog.achievements if achievement.unlocks == hero]
    return (
        requirements[0]
        if requirements and not any(achievement.id in profile.achievements for achievement in requirements)
        else None
    )


def describe_achievement(achievement: Achievement, catalog: Catalog) -> str:
    translations, required_count, qualifier = catalog.text, f"{achievement.need:,}", ""
    if achievement.of and achievement.feat == "wins":
        qualifier = translations(catalog.difficulties[achievement.of].name_key)
    elif achievement.of and achievement.feat == "damage":
        qualifier = translations(f"ELEMENT_{achievement.of.upper()}")
    description = translations(achievement.goal_key, need=required_count, of=qualifier)
    if achievement.feat == "wins":
        return (
            translations("GOAL_TIMES", goal=description, need=required_count)
            if achievement.need > 1
            else description
        )
    return (
        description
        if achievement.lifetime or achievement.feat in PEAK_METRICS
        else translations("GOAL_IN_ONE_RUN", goal=description)
    )


def _compute_current_count(
    achievement: Achievement, profile: Profile, catalog: Catalog, run_counters: Mapping[str, float]
) -> float:
    run_value = run_counters.get(achievement.counter_key, 0)
    if not achievement.lifetime:
        return max(run_value, profile.best_counters.get(achievement.counter_key, 0))
    if achievement.feat == "recipes":
        # A recipe discovered in several runs counts once.
        return len(profile.recipes.intersection(catalog.recipes.indices))
    return run_value + profile.totals.get(achievement.counter_key, 0)

import pytest

from game.campaign.counters import compute_counters
from game.campaign.meta.achievements import (
    award_achievements,
    compute_progress,
    describe_achievement,
    find_unlock_requirement,
)
from game.campaign.meta.history import create_run_id, summarise_run
from game.campaign.meta.profile import Profile
from game.content.loading.loader import load_catalog
from game.content.loading.reader import ContentError
from game.content.records.achievements import Achievement
from game.wands.deck import CardInstance
from tests.storage.saves import override_record
from tests.support import GAME_CATALOG, create_game, write_mod


def create_maxed_run(**setup):
    run = create_game(**setup).run
    run.wave, run.recipes, run.backpack[0] = (
        99,
        list(GAME_CATALOG.recipes.indices),
        CardInstance("pebble", tier=3),
    )
    statistics = run.statistics
    statistics.elapsed_ticks = statistics.kill_count = statistics.gold = statistics.peak_enemy_count = 10**6
    statistics.damage_by_card = dict.fromkeys(GAME_CATALOG.cards.indices, 1e9)
    statistics.action_counts = dict.fromkeys(("parry", "perfect_parry", "dodge", "prop"), 1000)
    return run


def build_profile(*runs):
    profile = Profile()
    for run in runs:
        profile = profile.add_finished_run(
            summarise_run(run, GAME_CATALOG, create_run_id()), compute_counters(run, GAME_CATALOG)
        )
    return profile


def list_unlocked_heroes(profile):
    return [
        hero.id for hero in GAME_CATALOG.heroes if not find_unlock_requirement(profile, GAME_CATALOG, hero.id)
    ]


def test_new_profile_has_one_hero_and_no_achievements():
    profile = Profile()
    assert list_unlocked_heroes(profile) == ["potato"]
    assert award_achievements(profile, GAME_CATALOG, create_game().run) == (profile, [])


def test_all_achievements_are_earned_once_and_unlock_all_heroes():
    profile, earned = award_achievements(Profile(), GAME_CATALOG, create_maxed_run(difficulty="steel_soul"))
    assert earned == list(GAME_CATALOG.achievements)
    assert list_unlocked_heroes(profile) == list(GAME_CATALOG.heroes.indices)
    assert award_achievements(profile, GAME_CATALOG, create_maxed_run())[0] is profile


def test_assisted_run_earns_and_counts_nothing():
    run = create_maxed_run()
    run.is_assisted = True
    assert award_achievements(Profile(), GAME_CATALOG, run) == (Profile(), [])
    assert build_profile(run).totals == {}


def test_win_counts_for_easiest_difficulty_played():
    run = create_maxed_run(difficulty="hard")
    run.lowest_difficulty = "normal"
    earned = award_achievements(Profile(), GAME_CATALOG, run)[0].achievements
    assert ("harvest_home" in earned, "hardy" in earned) == (True, False)


@pytest.mark.parametrize(
    ("phase", "expected_wave_count"), [("shop", 4), ("wave", 4), ("died", 4), ("upgrade", 5)]
)
def test_wave_counts_only_after_completion(phase, expected_wave_count):
    run = create_game().run
    run.wave, run.phase = 5, phase
    assert compute_counters(run, GAME_CATALOG)["waves"] == expected_wave_count


@pytest.mark.parametrize(("lifetime", "expected_progress"), [(True, 60), (False, 30)])
def test_progress_is_lifetime_sum_or_best_run(lifetime, expected_progress):
    runs = [create_game().run for _ in range(3)]
    for run, kills in zip(runs, (30, 10, 20), strict=True):
        run.statistics.kill_count = kills
    catalog = override_record("achievements", "weeding", lifetime=lifetime, need=100)
    row = compute_progress(build_profile(*runs[:2]), catalog, runs[2])[
        GAME_CATALOG.achievements.index("weeding")
    ]
    assert (row.current_count, row.required_count, row.is_earned) == (expected_progress, 100, False)


def test_description_is_generated_from_fields():
    def format_description(**fields):
        return describe_achievement(Achievement(id="a", sprite="coin", **fields), GAME_CATALOG)

    assert format_description(feat="kills", need=1200) == "Defeat 1,200 enemies in one run"
    assert format_description(feat="wins", of="hard") == "Win the campaign on Hard or harder"
    assert format_description(feat="wins", need=3, lifetime=True) == "Win the campaign, 3 times"
    assert len(
        {describe_achievement(achievement, GAME_CATALOG) for achievement in GAME_CATALOG.achievements}
    ) == len(GAME_CATALOG.achievements)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"feat": "damage", "of": "fier"}, "unknown element 'fier'"),
        ({"feat": "kills", "unlocks": "chop"}, "unknown hero 'chop'"),
        ({"feat": "moves", "of": "wink"}, "GOAL_MOVES_WINK"),
        ({"feat": "level", "lifetime": True}, "does not add up"),
    ],
)
def test_invalid_achievement_is_rejected(tmp_path, fields, expected):
    mod_directory = write_mod(tmp_path, {"achievements.json": [{"id": "hardy", "sprite": "coin", **fields}]})
    with pytest.raises(ContentError, match=expected):
        load_catalog([mod_directory])

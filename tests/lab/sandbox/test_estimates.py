import pytest

from game.campaign.builds.codes import decode_build
from game.campaign.progression import build_loadout
from game.content.records.builds import Build, WandDefinition
from game.lab.sandbox.estimates import CROWD, ELITE_TARGET, SINGLE_TARGET, EstimateCache
from game.lab.sandbox.room import estimate_dps, measure_damage
from tests.random_wands import TOLERANCE, create_random_build
from tests.support import GAME_CATALOG, create_game, parse_test_deck


def create_build(*deck_texts, **fields):
    wands = tuple(WandDefinition(core="sprout", cards=tuple(text.split())) for text in deck_texts)
    return Build(hero="potato", wands=wands, **fields)


def check_estimate(build, target, seconds=10):
    dps = measure_damage(GAME_CATALOG, build, target, seconds).total_damage / seconds
    assert estimate_dps(GAME_CATALOG, build, target) == pytest.approx(dps, rel=TOLERANCE)
    return dps


@pytest.mark.parametrize("seed", range(500, 506))
def test_estimate_matches_damage_of_random_wand(seed):
    check_estimate(create_random_build(GAME_CATALOG, seed), CROWD if seed % 3 == 0 else SINGLE_TARGET)


def test_estimate_excludes_payload_projectiles_that_ignore_the_target():
    assert check_estimate(decode_build(GAME_CATALOG, "POT5uNALRdnC7aTey0ht2"), SINGLE_TARGET, 4) < 25


def test_estimate_includes_elite_payload_only_against_elite():
    build = create_build("pebble on_elite meteor")
    assert check_estimate(build, ELITE_TARGET, 4) > 4 * estimate_dps(GAME_CATALOG, build, SINGLE_TARGET)


def test_estimate_matches_damage_of_minions():
    assert check_estimate(create_build("loop_3 twin pea_turret"), SINGLE_TARGET) > 0


def test_estimate_includes_spare_wands_and_reactions():
    build = create_build("pebble", "stone_shot", passives={"garden_gnome": 1})
    single_wand_dps = estimate_dps(GAME_CATALOG, create_build("pebble"), SINGLE_TARGET)
    assert check_estimate(build, SINGLE_TARGET) > 2 * single_wand_dps


def test_estimate_of_empty_wand_is_zero():
    assert estimate_dps(GAME_CATALOG, create_build(""), SINGLE_TARGET) == 0


def test_cache_shares_estimates_of_unchanged_wands():
    cache, loadout = EstimateCache(GAME_CATALOG), build_loadout(create_game().run, GAME_CATALOG)
    estimates = cache.get_wand_estimates(loadout, 0)
    assert cache.get_build_estimates(loadout, 0) is estimates
    assert estimates.elite is estimates.single
    slayer_deck = parse_test_deck("giant_slayer pebble", "sprout", GAME_CATALOG)
    loadout = loadout._replace(decks=(*loadout.decks, slayer_deck))
    assert cache.get_wand_estimates(loadout, 0) is estimates
    slayer_estimates = cache.get_wand_estimates(loadout, 1)
    assert slayer_estimates.elite is not slayer_estimates.single

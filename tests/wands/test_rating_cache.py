import pytest

from game.content.records.conditions import DEFAULT_SENSOR_VALUES
from game.content.records.stats import compute_stats
from game.wands.casting import CastContext
from game.wands.rating import rate_deck
from tests.support import TEST_CATALOG, parse_test_deck


def create_caster():
    return CastContext(TEST_CATALOG, compute_stats(TEST_CATALOG.stats))


def test_equal_inputs_share_rating():
    first_rating, second_rating = (rate_deck(create_caster(), parse_test_deck("pebble")) for _ in range(2))
    assert first_rating is second_rating


def test_rating_follows_stats_that_change_in_place():
    caster, deck = create_caster(), parse_test_deck("pebble")
    initial_dps = rate_deck(caster, deck).dps
    caster.stats["damage"] *= 2
    assert rate_deck(caster, deck).dps == pytest.approx(2 * initial_dps)


def test_rating_follows_global_modifiers():
    caster, deck = create_caster(), parse_test_deck("pebble")
    assert (
        rate_deck(caster, deck).dps
        < rate_deck(caster._replace(global_modifier_ids=["damage_double"]), deck).dps
    )


def test_rating_follows_sensors():
    caster, deck = create_caster(), parse_test_deck("if_hp_low pebble")
    low_health_caster = caster._replace(sensors=DEFAULT_SENSOR_VALUES | {"hp_percent": 1.0})
    assert rate_deck(caster, deck).dps == 0 < rate_deck(low_health_caster, deck).dps

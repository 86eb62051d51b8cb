"""The order in which recipes take their cards."""

import pytest

from game.content.loading.loader import load_catalog
from game.wands.compiler import compile_deck
from tests.support import GAME_CATALOG, parse_test_deck, write_mod


def list_fusions(deck_text, catalog=GAME_CATALOG):
    program = compile_deck(catalog, parse_test_deck(deck_text, catalog=catalog))
    return [fusion.recipe.id for fusion in program.fusions]


def test_higher_priority_takes_a_card_from_the_pair_to_its_left():
    assert list_fusions("fireball water_jet stone_shot") == ["steam_burst"]
    assert list_fusions("fireball water_jet spark_bolt") == ["plasma_storm"]


@pytest.mark.parametrize(
    ("fields", "expected_recipe"),
    [
        ({}, "steam_burst"),
        ({"priority": 1}, "modded"),
        ({"rarity": 1}, "modded"),
        ({"priority": -1, "rarity": 3}, "steam_burst"),
        ({"priority": 9, "match": "anywhere_in_deck"}, "steam_burst"),
    ],
)
def test_mod_recipe_ranks_by_match_then_priority_then_rarity(tmp_path, fields, expected_recipe):
    recipe = {"id": "modded", "pattern": ["fireball", "water_jet"], "result_spell_id": "pebble"} | fields
    catalog = load_catalog([write_mod(tmp_path, {"recipes.json": [recipe]})])
    assert list_fusions("fireball water_jet", catalog) == [expected_recipe]


def test_recipe_that_matches_anywhere_is_at_least_rare():
    recipe = GAME_CATALOG.recipes["hive"]
    assert (recipe.rarity_index, recipe.model_copy(update={"rarity": 0}).rarity_index) == (3, 2)

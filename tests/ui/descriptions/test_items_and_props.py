from game.content.loading.loader import load_catalog
from game.ui.descriptions.entries import build_summary
from game.ui.descriptions.moves import describe_prop_requirements
from tests.support import GAME_CATALOG, write_mod


def list_summary_lines(passive_id):
    return [span.text for span in build_summary(GAME_CATALOG, GAME_CATALOG.passives[passive_id])]


def test_item_summary_describes_granted_ability():
    expected = ["Spirit skill becomes Starfall.", "Casts Meteor in 6 directions.", "Costs 60 spirit."]
    assert list_summary_lines("fallen_star") == expected


def test_antidote_summary_names_cured_effect():
    assert list_summary_lines("antidote_charm")[0] == "Cures and prevents Poison."


def test_prop_requirements_list_each_accepted_skill(tmp_path):
    prop = {"id": "crate", "sprite": "crate", "colour": "#FFFFFF", "gives": "might"}
    prop |= {"skill": ["tempest", "quake", "reap"], "damage_type": ["physical", "poison"]}
    catalog = load_catalog([write_mod(tmp_path, {"props.json": [prop]})])
    assert describe_prop_requirements(catalog, catalog.props["crate"]).endswith("Tempest or Quake or Reap")

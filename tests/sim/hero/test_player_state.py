"""The hero's systems receive their `PlayerState`, and enemies query their target."""

import re
from copy import deepcopy
from pathlib import Path

import pytest

from game import sim
from game.sim.hero.timed_effects import apply_effect
from game.sim.queries.targeting import get_target_position


@pytest.mark.parametrize(
    ("package", "pattern"), [("hero", r"battle\.(hero|player)\b"), ("enemies", r"battle\.(player\.)?hero\b")]
)
def test_package_never_reads_hero_from_battle(package, pattern):
    paths = list((Path(sim.__file__).parent / package).rglob("*.py"))
    assert paths
    assert [path.name for path in paths if re.search(pattern, path.read_text("utf-8"))] == []


def test_timed_effect_changes_only_given_player(harness):
    original, other_player = deepcopy(harness.battle.player), deepcopy(harness.battle.player)
    apply_effect(harness.battle, other_player, harness.create_context(), "burning", "test")
    assert [active_effect.effect for active_effect in other_player.hero.effects] == ["burning"]
    assert harness.battle.player == original


def test_target_position_follows_hero(harness):
    harness.hero.x, harness.hero.y = 12.5, 34.0
    assert get_target_position(harness.battle) == (12.5, 34.0)

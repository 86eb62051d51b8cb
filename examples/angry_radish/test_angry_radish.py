from pathlib import Path

from game.scripting import BattleSimulation, cast_deck, create_build_code, load_content, measure_dps

CONTENT = load_content(Path(__file__).parent)


def test_radish_toss_casts_one_burning_shot():
    [cast] = cast_deck(CONTENT, "radish_toss")
    [shot] = cast.shots
    assert (shot.damage, shot.element, shot.statuses) == (6, "fire", ("burn",))


def test_radish_takes_half_damage_from_fire():
    battle = BattleSimulation(CONTENT, "radish_toss", stats={"crit": 0})
    battle.spawn_enemy("radish", x=200, health=100)
    battle.advance_ticks(25)
    [radish] = battle.list_enemies()
    assert radish.health == 97
    assert battle.get_damage_report().by_card == {"radish_toss": 3}


def test_damage_modifier_increases_dps():
    base = measure_dps(CONTENT, create_build_code(CONTENT, "radish_toss"), seconds=5)
    modified = measure_dps(CONTENT, create_build_code(CONTENT, "damage_plus radish_toss"), seconds=5)
    assert modified.dps > base.dps
    assert base.by_status["burn"] > 0

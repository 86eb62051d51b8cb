import pytest

from game.campaign import commands as c
from game.content.records.builds import Build, WandDefinition
from game.lab.sandbox.dialogue import VARIANTS_PER_TOPIC
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.room import LabRoom
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, TEST_CATALOG


def create_lab_room(cards, passives=None, **dummy_options):
    build = Build(
        wands=(WandDefinition(core="lab_linear", cards=tuple(cards.split())),), passives=passives or {}
    )
    room = LabRoom(TEST_CATALOG, build, DummyConfig(**dummy_options))
    room.apply(c.SetStat("crit", 0))
    return room


def run_ticks(room, tick_count, **input_fields):
    for _ in range(tick_count):
        room.apply(TickInput(**input_fields))
    return room.meter


def get_damage_breakdown(meter, aspect):
    return {part.id: part.damage for part in meter.compute_breakdown(aspect)}


def test_meter_total_matches_enemy_health_lost():
    room = LabRoom(
        GAME_CATALOG,
        GAME_CATALOG.get_preset_build("proc_machine"),
        DummyConfig(count=16, mortal=True, level=100),
    )
    meter, enemies = run_ticks(room, 300), room.battle.enemies
    assert meter.total_damage == pytest.approx((enemies.max_health - enemies.health).sum(), rel=1e-3)
    for aspect in ("type", "proc", "card"):
        assert sum(get_damage_breakdown(meter, aspect).values()) == pytest.approx(meter.total_damage)
    assert get_damage_breakdown(meter, "proc").keys() >= {
        "cast",
        "triggered",
        "passive",
        "status",
        "catalyst:conduction",
    }
    assert sum(get_damage_breakdown(meter, "status").values()) == pytest.approx(
        get_damage_breakdown(meter, "proc")["status"]
    )
    assert meter.peak_dps >= max(meter.dps_history) > 0


@pytest.mark.parametrize(
    ("cards", "procs"),
    [
        ("pea_turret", {"minion"}),
        ("dart on_hit blink fireball", {"cast", "triggered"}),
        ("dart on_hit dart", {"mixed"}),
    ],
)
def test_damage_is_attributed_to_proc_source(cards, procs):
    assert get_damage_breakdown(run_ticks(create_lab_room(cards, count=9), 150), "proc").keys() >= procs


def test_armour_level_and_resistance_reduce_damage():
    def measure_hit_damage(**dummy_options):
        return run_ticks(create_lab_room("dart", **dummy_options), 60).last_hit.damage

    assert measure_hit_damage(armour=1) == pytest.approx(
        measure_hit_damage() - TEST_CATALOG.rules.waves.enemy_armour.evaluate_at(1)
    )
    assert measure_hit_damage(armour=1, level=20) < measure_hit_damage(armour=1)
    assert measure_hit_damage(resistances={"physical": 0.75}) == measure_hit_damage() / 4


def test_edit_applies_immediately_and_reset_repeats_metrics():
    room = create_lab_room("dart - damage_double")
    first = run_ticks(room, 100).total_damage
    room.reset()
    assert (room.meter.total_damage, run_ticks(room, 100).total_damage) == (0, first)
    base_damage = room.meter.last_hit.damage
    room.apply(c.MoveCard(c.SlotAddress(0, 2), c.SlotAddress(0, 0), should_insert=True))
    assert run_ticks(room, 100).last_hit.damage > base_damage
    room.apply(c.Undo())
    assert run_ticks(room, 100).last_hit.damage == base_damage
    with pytest.raises(c.CommandRejectedError):
        room.apply(c.StartWave())
    with pytest.raises(c.CommandRejectedError):
        room.configure_dummies(count=-1)


def test_dummies_move_until_ai_is_paused():
    room = create_lab_room("dart", behaviour="moving", count=3)
    positions = [room.battle.enemies.y.tolist()]
    for room.is_ai_paused in (False, True):
        run_ticks(room, 30)
        positions.append(room.battle.enemies.y.tolist())
    assert positions[0] != positions[1] == positions[2]


def test_dummy_attacks_trigger_reactions_without_health_loss():
    room = create_lab_room("", {"thorn_vest": 1}, behaviour="attacking", distance=60)
    hero_damage = sum(room.apply(TickInput()).hero_damage for _ in range(150))
    assert hero_damage > 0 and "passive" in get_damage_breakdown(room.meter, "proc")
    assert room.battle.player.hero.health == room.battle.player.stats["max_health"]


def test_mortal_dummies_die_and_respawn():
    room = create_lab_room("damage_double dart", mortal=True)
    assert sum(len(room.apply(TickInput()).deaths) for _ in range(200)) > 1


def test_consumable_is_reusable_and_does_not_stack():
    room = create_lab_room("dart")
    room.apply(c.SetConsumable("espresso"))
    base_attack_speed = room.battle.player.stats["attack_speed"]
    run_ticks(room, 5, uses_consumable=True)
    assert (len(room.battle.player.reaction_states), room.game.run.consumable) == (1, "espresso")
    assert room.battle.player.stats["attack_speed"] > base_attack_speed


def test_dummy_remark_depends_on_damage_taken():
    def get_remark(cards):
        run_ticks(room := create_lab_room(cards), 545)
        return room.dialogue.current_line

    assert get_remark("") == GAME_CATALOG.text("DUMMY_BORED_1")
    assert get_remark("damage_double loop_3 fireball@3") == GAME_CATALOG.text("DUMMY_FIRE_1")
    topics = {key.rpartition("_")[0] for key in GAME_CATALOG.text.strings if key.startswith("DUMMY_")}
    assert all(GAME_CATALOG.text(f"{topic}_{n + 1}") for topic in topics for n in range(VARIANTS_PER_TOPIC))

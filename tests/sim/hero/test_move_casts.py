"""The hero's moves cast wands, and cards scale with speed, combo and soul."""

import pytest

from game.content.records.conditions import MOVE_EVENTS
from game.core.random import RandomStream
from game.sim.state.hero import get_combo_count
from game.wands.casting import CastContext, WandMemory, cast_program
from game.wands.compiler import compile_deck
from tests.support import (
    GAME_CATALOG,
    TEST_CATALOG,
    BattleHarness,
    cast_deck_text,
    format_card_ids,
    parse_test_deck,
)

MOVE_CARDS = [card for card in GAME_CATALOG.cards if getattr(card, "on", None)]
SWING_REPEAT_COUNT = GAME_CATALOG.cards["on_swing"].repeat
SCALED_CARDS = [card for card in GAME_CATALOG.cards if getattr(card, "per", None)]


def create_harness(deck_text, core="lab_linear", enemy_x=70, **stats):
    harness = BattleHarness(**stats)
    harness.equip_wand(deck_text, core)
    harness.spawn_enemies(enemy_x, kind="dummy")
    return harness


def perform_move(harness, event):
    """Cause `event` once through the hero's input and hostile shots, and wait for the clip to end."""
    harness.hero.x, harness.hero.y = map(float, harness.origin)
    harness.hero.soul = 100.0
    if event == "shield_break":
        harness.hero.shield = 0.1
        harness.spawn_hostile_shot()
    else:
        move = {"dodge": "dash", "swing": "melee", "landing": "jump", "skill": "spirit"}.get(event, event)
        harness.press_move(move)
    if event in ("dodge", "parry"):
        harness.run_ticks(4).spawn_hostile_shot()
    return harness.run_ticks(50)


def list_volley_sizes(harness):
    return [len(event.cards) for event in harness.events.wand_casts]


def cast_move(deck_text, event, memory=None):
    program = compile_deck(TEST_CATALOG, parse_test_deck(deck_text))
    caster = CastContext(TEST_CATALOG, BattleHarness().battle.player.stats)
    return cast_program(caster, program, memory or WandMemory(), move_event=event)


def test_every_move_event_has_a_card():
    assert {card.on for card in MOVE_CARDS} == set(MOVE_EVENTS)


@pytest.mark.parametrize("card", MOVE_CARDS, ids=lambda card: card.id)
def test_move_card_casts_only_on_its_event(card):
    harness = create_harness(f"{card.id} dart").run_ticks(40)
    for _ in range(card.every):
        assert list_volley_sizes(harness) == []
        perform_move(harness, card.on)
    assert list_volley_sizes(harness) == [card.repeat]
    assert harness.events.moves.count(card.on) == card.every


@pytest.mark.parametrize(
    ("deck_text", "move"),
    [
        ("on_swing dart", "melee"),
        ("on_parry dart", "parry"),
        ("on_dodge dart", "dash"),
        ("on_landing dart", "jump"),
    ],
)
def test_repeated_presses_away_from_danger_cast_nothing(deck_text, move):
    harness = create_harness(deck_text, enemy_x=480)
    assert list_volley_sizes(harness.run_ticks(90, presses=(move,), aim=(-100, 0), x=-0.01)) == []


@pytest.mark.parametrize(
    "core", [core for core in GAME_CATALOG.cores if core.casts_on], ids=lambda core: core.id
)
def test_move_core_casts_whole_program_only_on_its_events(core):
    for event in core.casts_on:
        harness = create_harness("dart dart", core.id).run_ticks(40)
        assert list_volley_sizes(harness) == []
        assert list_volley_sizes(perform_move(harness, event)) == [2]


def test_move_cast_runs_enclosing_cards_and_skips_other_groups():
    (plain_shot,) = cast_deck_text("dart")[0].shots
    cast = cast_move("pebble damage_double bundle_2 pebble on_swing dart on_dash pebble", "swing")
    assert format_card_ids(cast.shots).split() == ["dart"] * SWING_REPEAT_COUNT
    assert {shot.damage for shot in cast.shots} == {2 * plain_shot.damage}


def test_move_card_in_payload_casts_its_carrier():
    (shot,) = cast_move("pebble on_hit on_swing dart", "swing").shots
    assert format_card_ids(shot.payload).split() == ["dart"] * SWING_REPEAT_COUNT


def test_move_cast_writes_registers_without_advancing_other_counters():
    memory = WandMemory()
    cast_move("every_3rd dart on_swing add:r1:1", "swing", memory)
    assert (memory.registers, memory.visit_counts) == ({"r1": SWING_REPEAT_COUNT}, {})


def test_card_that_waits_for_two_moves_gets_hint():
    assert compile_deck(TEST_CATALOG, parse_test_deck("on_dash on_parry dart")).hints == {0: "two_moves"}


def test_move_cast_leaves_cast_timer_unchanged():
    idle, active = (create_harness("dart on_dash pebble") for _ in range(2))
    idle.run_ticks(51)
    perform_move(active, "dash")
    assert active.battle.player.wands[0].timers == idle.battle.player.wands[0].timers


@pytest.mark.parametrize(("capacity_count", "cast_count"), [(1.5, 1), (3, 0)])
def test_move_cast_costs_energy_until_debt_equals_capacity(capacity_count, cast_count):
    harness = create_harness("on_dash pebble", "sprout")
    (wand,) = harness.battle.player.wands
    wand.spent_energy = initial_energy = capacity_count * TEST_CATALOG.cores["sprout"].energy.capacity
    assert len(harness.press_move("dash").events.wand_casts) == cast_count
    assert (wand.spent_energy > initial_energy) == bool(cast_count)


@pytest.mark.parametrize("card", SCALED_CARDS, ids=lambda card: card.id)
def test_scaled_card_applies_once_per_step_up_to_its_limit(card):
    (plain_shot,) = cast_deck_text("dart")[0].shots
    for steps, count in ((-2, 0), (0.9, 0), (1, 1), (2.5, 2), (99, card.per.max)):
        shots = cast_deck_text(f"{card.id} dart", sensors={card.per.sensor: steps * card.per.step})[0].shots
        if card.kind == "logic":
            assert len(shots) == card.repeat + count
        else:
            assert shots[0].damage == pytest.approx(plain_shot.damage * card.multiply["damage"] ** count)
            assert shots[0].pierce == card.add.get("pierce", 0) * count


def test_dash_cast_reads_dash_speed():
    harness = create_harness("momentum dart", "runner_bean", enemy_x=300)
    (expected_shot,) = cast_deck_text("momentum dart", "runner_bean", sensors={"speed": 900})[0].shots
    assert set(perform_move(harness, "dash").get_hit_damages(card="dart")) == {expected_shot.damage}


def test_soul_sensor_reads_hero_soul():
    harness = create_harness("set:r1:soul dart")
    harness.hero.soul = 40.0
    assert harness.run_ticks().battle.player.wands[0].memory.registers == {"r1": 40}


def test_combo_counts_hits_and_parries_and_ends_on_timeout_or_damage():
    harness = create_harness("set:r1:combo dart")
    for event in ("swing", "parry", "swing"):
        perform_move(harness, event)
    assert harness.battle.player.wands[0].memory.registers == {"r1": 3}
    assert get_combo_count(harness.hero, harness.battle.tick + 180) == 0
    assert get_combo_count(perform_move(harness, "shield_break").hero, harness.battle.tick) == 0


def test_boosted_action_scales_with_melee_stats():
    base_shot, boosted_shot = (
        cast_deck_text("cleave", **stats)[0].shots[0]
        for stats in ({}, {"melee_damage": 2, "counter_damage": 3})
    )
    assert boosted_shot.damage == 6 * base_shot.damage


def test_random_move_casts_are_finite_and_fire_only_enclosed_actions():
    rng = RandomStream("move casts")
    card_ids = [card.id for card in GAME_CATALOG.cards if card.offered and card.kind != "action"]
    for _ in range(150):
        cards = [rng.choose_item([rng.choose_item(card_ids), "dart", "on_swing"]) for _ in range(12)]
        deck_text = " ".join(["slow_dart", "dart", *cards])
        if "swing" in compile_deck(TEST_CATALOG, parse_test_deck(deck_text)).move_events:
            cast = cast_move(deck_text, "swing")
            assert cast.op_count <= 40
            assert "slow_dart" not in format_card_ids(cast.shots)

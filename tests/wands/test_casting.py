import pytest

from game.core.errors import UserError
from game.wands.compiler import compile_deck
from tests.support import TEST_CATALOG, cast_deck_text, parse_test_deck


def get_inert_slots(deck_text, core="lab_linear"):
    return compile_deck(TEST_CATALOG, parse_test_deck(deck_text, core)).inert_slots


def test_delay_is_core_plus_longest_plus_quarter_of_rest():
    core = TEST_CATALOG.cores["lab_linear"].delay_sec
    assert cast_deck_text("dart slow_dart dart")[0].delay_ticks == round(60 * (core + 0.6 + 0.1))


def test_payloads_add_no_delay():
    assert cast_deck_text("dart on_hit slow_dart")[0].delay_ticks == cast_deck_text("dart")[0].delay_ticks


def test_attack_speed_divides_delay_down_to_three_ticks():
    assert cast_deck_text("dart", attack_speed=2)[0].delay_ticks * 2 == cast_deck_text("dart")[0].delay_ticks
    assert cast_deck_text("dart", attack_speed=100)[0].delay_ticks == 3


@pytest.mark.parametrize(("cpu", "budget"), [(0, 8), (5, 40), (7, 56), (99, 200)])
def test_op_budget_scales_with_cpu_within_limits(cpu, budget):
    assert cast_deck_text("label:a jump:a", cpu_limit=cpu)[0].op_count == budget


def test_exact_op_budget_does_not_overheat():
    assert not cast_deck_text("dart " * 8, cpu_limit=1)[0].is_overheated
    assert cast_deck_text("dart " * 9, cpu_limit=1)[0].is_overheated


def test_overheated_cast_keeps_partial_payload():
    (result,) = cast_deck_text("dart on_hit loop_3 loop_3 dart", cpu_limit=1)
    assert result.is_overheated
    assert len(result.shots[0].payload) == 3


def test_jump_out_of_payload_keeps_partial_payload():
    (result,) = cast_deck_text("dart on_hit bundle_3 dart jump:a dart label:a slow_dart")
    assert [len(shot.payload) for shot in result.shots] == [1, 0]


def test_modifier_order_does_not_affect_damage():
    assert (
        cast_deck_text("damage_double damage_plus dart")[0].shots
        == cast_deck_text("damage_plus damage_double dart")[0].shots
    )


def test_condition_reads_sensor():
    assert cast_deck_text("if_hp_low dart", sensors={"hp_percent": 29})[0].shots
    assert not cast_deck_text("if_hp_low dart", sensors={"hp_percent": 30})[0].shots


def test_register_loads_sensor_value():
    deck = "set:r2:hp_percent jump_if:r2:eq:55:a dart label:a"
    assert [len(cast_deck_text(deck, sensors={"hp_percent": hp})[0].shots) for hp in (55, 56)] == [0, 1]


def test_charged_card_stops_when_depleted():
    assert [len(result.shots) for result in cast_deck_text("rare_dart", cast_count=3)] == [1, 1, 0]


def test_each_inert_card_has_reason():
    assert get_inert_slots("set:r1:1 dart", "sprout") == {0: "wrong_core"}
    assert get_inert_slots("jump:b label:a label:a") == {0: "missing_label", 2: "repeated_label"}
    assert get_inert_slots("on_hit bundle_2 pierce") == {0: "no_action", 1: "no_group", 2: "no_group"}


def test_trigger_skips_inert_cards():
    assert cast_deck_text("dart jump:nowhere on_hit dart")[0].shots[0].payload


def test_each_card_resonates_once_left_to_right():
    shots = cast_deck_text("water_jet spark_bolt water_jet")[0].shots
    assert [TEST_CATALOG.cards.records[shot.card].id for shot in shots] == ["plasma_storm", "water_jet"]


@pytest.mark.parametrize(
    ("deck_text", "message"),
    [
        ("pebbel", "did you mean 'pebble'"),
        ("set:r1", "set:REGISTER:VALUE"),
        ("set:r9:1", "r1 to r4"),
        ("add:r1:nan", "a number"),
        ("jump_if:r1:le:1:a", "lt, gt or eq"),
        ("pebble " * 17, "has 16 slots"),
    ],
)
def test_invalid_deck_text_raises_descriptive_error(deck_text, message):
    with pytest.raises(UserError, match=message):
        parse_test_deck(deck_text)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.content.records.shots import SHOT_STATS, ShotStats
from game.content.records.stats import compute_stats
from game.wands.casting import CastContext, compute_op_budget
from game.wands.compiler import compile_deck
from game.wands.deck import create_default_deck
from game.wands.rating import rate_deck
from game.wands.shots import SHOT_STAT_LIMITS, Shot
from tests.support import (
    GAME_CATALOG,
    TEST_CATALOG,
    cast_deck_text,
    create_game,
    format_card_ids,
    parse_test_deck,
)

CARD_TOKENS = [
    *GAME_CATALOG.cards.indices,
    "label:b",
    "jump:b",
    "jump_if:r2:gt:chance:a",
    "add:r2:r2",
    "pebble@3",
    "twin@3",
]
STRUCTURAL_TOKENS = [
    "-",
    "pebble",
    "fireball",
    "on_hit",
    "loop_3",
    "bundle_3",
    "twin",
    "label:a",
    "jump:a",
    "alternate",
]


def get_shot_damages(deck_text, core, **cast_options):
    core_damage = TEST_CATALOG.cores[core].damage
    return [
        round(shot.damage / core_damage, 6)
        for shot in cast_deck_text(deck_text, core, **cast_options)[0].shots
    ]


def compile_deck_text(deck_text, core):
    return compile_deck(TEST_CATALOG, parse_test_deck(deck_text, core))


def flatten_shots(volley):
    return [inner for shot in volley for inner in (shot, *flatten_shots(shot.payload))]


@pytest.mark.parametrize("core", GAME_CATALOG.cores.records, ids=lambda core: core.id)
@settings(max_examples=80)
@given(data=st.data())
def test_any_deck_compiles_and_casts_within_budget(core, data):
    card = st.sampled_from(CARD_TOKENS) | st.sampled_from(STRUCTURAL_TOKENS)
    deck_text = " ".join(data.draw(st.lists(card, min_size=core.slots, max_size=core.slots)))
    cpu = data.draw(st.sampled_from([1, 5, 25]))
    deck = parse_test_deck(deck_text, core.id)
    program = compile_deck(TEST_CATALOG, deck)

    active_slots = {
        token.slot
        for routine in program.routines
        for group in routine.groups
        for token in group.iterate_tokens()
    }
    assert active_slots.isdisjoint(program.inert_slots)
    assert all(deck.slots[slot] for slot in active_slots | set(program.inert_slots))
    for result in cast_deck_text(deck_text, core.id, cast_count=3, cpu_limit=cpu):
        budget = compute_op_budget({"cpu_limit": cpu}, core)
        assert result.op_count == budget if result.is_overheated else result.op_count <= budget
        assert len(flatten_shots(result.shots)) <= result.op_count + 1
        assert result.delay_ticks >= 3
        for shot in flatten_shots(result.shots):
            assert all(
                low <= getattr(shot, stat.replace("count", "number")) <= high
                for stat, (low, high) in SHOT_STAT_LIMITS.items()
            )
    assert (
        0
        <= rate_deck(CastContext(TEST_CATALOG, compute_stats(TEST_CATALOG.stats)), deck).crowd_dps
        < float("inf")
    )


def test_shot_fields_match_stat_order():
    first = Shot._fields.index("damage")
    assert tuple(ShotStats.model_fields) == SHOT_STATS
    assert Shot._fields[first : first + len(SHOT_STATS)] == tuple(
        s.replace("count", "number") for s in SHOT_STATS
    )


@pytest.mark.parametrize(
    "action", [c.id for c in GAME_CATALOG.cards if c.kind == "action" and c.rarity == "common"]
)
@pytest.mark.parametrize("slot", [2, 7])
def test_common_action_raises_starting_wand_dps(action, slot):
    game = create_game()
    caster, deck = CastContext(GAME_CATALOG, game.stats), game.run.decks[0]
    added = deck.replace_slots(
        [*deck.slots[:slot], parse_test_deck(action).slots[0], *deck.slots[slot + 1 :]]
    )
    assert rate_deck(caster, added).dps > rate_deck(caster, deck).dps


@pytest.mark.parametrize("core", GAME_CATALOG.cores.indices)
def test_stock_deck_has_no_inert_card(core):
    assert not compile_deck(GAME_CATALOG, create_default_deck(GAME_CATALOG, core)).inert_slots


def test_matrix_runs_top_row_with_free_bottom_row_bonuses():
    (result,) = cast_deck_text("dart dart dart - damage_double slow_dart hot_dart pierce", "seed_tray")
    assert [shot.damage for shot in result.shots] == [20, 12, 10]
    assert (result.op_count, result.delay_ticks) == (
        3,
        cast_deck_text("dart dart dart", "seed_tray")[0].delay_ticks,
    )
    assert compile_deck_text("dart dart dart - - - hot_dart pierce", "seed_tray").inert_slots == {
        6: "no_bonus",
        7: "no_bonus",
    }


def test_matrix_modifier_applies_to_bundle_or_trigger_group():
    assert get_shot_damages("bundle_2 dart dart dart damage_double", "seed_tray") == [20, 20, 10]
    assert (
        cast_deck_text("dart on_hit dart - - damage_double", "seed_tray")[0].shots[0].payload[0].damage == 20
    )


def test_marked_slot_adds_bonus():
    assert [shot.radius for shot in cast_deck_text("dart - - dart", "seed_tray")[0].shots] == pytest.approx(
        [6, 7.2]
    )


@pytest.mark.parametrize("fork", ["-", "dart"])
def test_modifier_before_fork_applies_to_branches_but_not_join(fork):
    assert get_shot_damages(f"damage_double {fork} dart dart dart - dart", "taproot") == [20] * (
        3 + (fork != "-")
    ) + [10]


def test_join_slot_runs_once_after_branches():
    assert (
        format_card_ids(cast_deck_text("- - dart hot_dart slow_dart - pebble", "taproot")[0].shots)
        == "dart slow_dart hot_dart pebble"
    )


def test_forks_nest():
    assert get_shot_damages("- loop_2 damage_double - dart dart dart - - - dart", "trellis") == [
        20,
        20,
        10,
    ] * 2 + [10]


def test_card_scope_ends_at_branch_end():
    assert compile_deck_text("- - dart on_hit pierce dart dart", "taproot").inert_slots == {
        3: "no_action",
        4: "no_group",
    }


def test_modifier_applies_past_empty_fork():
    assert get_shot_damages("damage_double - - - - - dart", "taproot") == [20]


def test_circuit_registers_reset_after_each_cast():
    deck = "label:a dart add:r1:1 - - - jump_if:r1:lt:3:a"
    assert [len(result.shots) for result in cast_deck_text(deck, "taproot", cast_count=2)] == [3, 3]


def test_dual_stream_programs_have_independent_timers(harness):
    assert compile_deck_text("dart - - pierce slow_dart", "twin_stem").inert_slots == {3: "no_group"}
    harness.equip_wand("dart - - - slow_dart", "twin_stem")
    harness.spawn_enemies(200, health=1e9)
    harness.run_ticks(600)
    assert (
        len(harness.get_hit_damages(card="dart")) > 1.5 * len(harness.get_hit_damages(card="slow_dart")) > 0
    )


def test_shuffled_deck_keeps_groups_and_repeats_by_seed():
    def cast_shuffled(chance_value):
        return cast_deck_text(
            "damage_double dart hot_dart slow_dart pebble", "tumbleweed", sensors={"chance": chance_value}
        )[0].shots

    assert cast_shuffled(1) == cast_shuffled(1)
    assert len({cast_shuffled(chance_value) for chance_value in range(30)}) > 8
    assert all(sorted(cast_shuffled(chance_value)) == sorted(cast_shuffled(0)) for chance_value in range(30))


def test_infinite_spells_core_never_depletes_charges():
    assert all(result.shots for result in cast_deck_text("rare_dart", "perennial", cast_count=9))


def test_last_slot_fires_free_even_when_overheated():
    assert (
        cast_deck_text("dart - - - - slow_dart", "pine_cone")[0][1:]
        == cast_deck_text("dart", "pine_cone")[0][1:]
    )
    (overheated_cast,) = cast_deck_text("loop_3 loop_3 dart - - slow_dart", "pine_cone", cpu_limit=1)
    assert overheated_cast.is_overheated
    assert format_card_ids(overheated_cast.shots).endswith("dart slow_dart")


@pytest.mark.parametrize("recipe", GAME_CATALOG.recipes.records, ids=lambda recipe: recipe.id)
@pytest.mark.parametrize("direction", [1, -1])
def test_every_recipe_matches_offered_cards_in_either_order(recipe, direction):
    def find_ingredient(part):
        return next(
            c.id
            for c in GAME_CATALOG.cards
            if c.offered and c.kind == "action" and part in (c.id, f"tag:{c.element}")
        )

    first, second = map(find_ingredient, recipe.pattern[::direction])
    assert format_card_ids(cast_deck_text(f"{first} {second}")[0].shots) == recipe.result_spell_id
    separated_ids = format_card_ids(cast_deck_text(f"{first} pebble {second}")[0].shots)
    assert separated_ids == (
        f"{first} pebble {second}" if recipe.match == "adjacent" else f"pebble {recipe.result_spell_id}"
    )


def test_adjacent_recipes_take_priority():
    assert (
        format_card_ids(cast_deck_text("nuke pebble sunbeam water_jet")[0].shots) == "nuke pebble steam_burst"
    )


def test_tier_scales_bonuses_by_half_and_keeps_penalties():
    assert get_shot_damages("dart dart@2 dart@3 damage_double@2 dart twin@2 dart", "lab_linear") == [
        10,
        15,
        22.5,
        25,
        7.5,
    ]


def test_compiler_hints_at_valid_but_surprising_decks():
    program = compile_deck_text(
        "pierce set:r1:0 dart on_hit every_3rd dart on_bounce dart bounce dart on_bounce dart", "lab_linear"
    )
    assert program.hints == {0: "spent_on_register", 4: "counts_casts", 6: "never_bounces"}

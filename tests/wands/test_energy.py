import pytest

from game.campaign.commands import StartWave
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.progression import build_caster
from game.campaign.shop.card_advisor import evaluate_placements, find_best_placement
from game.content.loading.loader import load_catalog
from game.content.records.stats import compute_stats
from game.core.schema import deserialize, serialize
from game.sim.state.battle import Wand
from game.sim.state.tick_context import TickInput
from game.wands.casting import CastContext
from game.wands.deck import create_card, create_default_deck
from game.wands.energy import MAX_DEBT_SECONDS, compute_slot_costs
from game.wands.rating import rate_deck
from tests.random_wands import create_random_build
from tests.support import (
    GAME_CATALOG,
    TEST_CATALOG,
    BattleHarness,
    cast_deck_text,
    create_game,
    parse_test_deck,
    write_mod,
)

CARDS, SPROUT_ENERGY = GAME_CATALOG.cards, GAME_CATALOG.cores["sprout"].energy
PEBBLE, METEOR, ON_HIT = CARDS["pebble"].energy, CARDS["meteor"].energy, CARDS["on_hit"].energy_factor
DOUBLE, FAR = CARDS["damage_double"].energy_factor, CARDS["if_far"].energy_factor
EXPENSIVE_DECK = "damage_double damage_double loop_3 frost_needle"
CASTER = CastContext(GAME_CATALOG, compute_stats(GAME_CATALOG.stats))


def compute_cost(deck_text, core="sprout", **options):
    return cast_deck_text(deck_text, core, **options)[0].energy_cost


def rate_deck_text(deck_text, core="sprout"):
    return rate_deck(CASTER, parse_test_deck(deck_text, core, GAME_CATALOG))


def create_harness(*deck_texts, core="sprout", catalog=TEST_CATALOG, **stats):
    harness = BattleHarness(catalog, **stats)
    harness.spawn_enemies(200, kind="dummy")
    for deck_text in deck_texts:
        harness.equip_wand(deck_text, core)
    return harness


def count_casts(harness, tick_count):
    first_index = len(harness.events.wand_casts)
    return len(harness.run_ticks(tick_count).events.wand_casts) - first_index


@pytest.mark.parametrize(
    ("deck_text", "expected"),
    [
        ("dart", 0),
        ("pebble meteor", PEBBLE + METEOR),
        ("pebble@3", PEBBLE),
        ("damage_double pebble meteor", DOUBLE * PEBBLE + METEOR),
        ("damage_double damage_double loop_3 pebble", DOUBLE * DOUBLE * 3 * PEBBLE),
        ("damage_double pebble on_hit meteor", DOUBLE * PEBBLE + ON_HIT * METEOR),
        ("pebble on_hit pebble on_hit meteor", PEBBLE + ON_HIT * (PEBBLE + ON_HIT * METEOR)),
        ("seed_fan on_hit meteor", CARDS["seed_fan"].energy + 3 * ON_HIT * METEOR),
        ("if_far pebble on_hit meteor", 2 * FAR * (PEBBLE + ON_HIT * METEOR)),
        ("if_hp_low meteor pebble damage_double", PEBBLE),
        ("water_jet spark_bolt", CARDS["plasma_storm"].energy),
        ("damage_double pea_turret", DOUBLE * CARDS["pea_turret"].energy),
    ],
)
def test_cast_cost_follows_grammar(deck_text, expected):
    assert compute_cost(deck_text) == pytest.approx(expected)


def test_matrix_modifier_is_charged_to_its_own_slot():
    (cast,) = cast_deck_text("pebble - - - damage_double", "seed_tray")
    assert compute_slot_costs(cast.energy_charges) == {0: PEBBLE, 4: (DOUBLE - 1) * PEBBLE}


def test_final_action_and_exhausted_charges_cost_nothing():
    assert compute_cost("pebble - - - - meteor", "pine_cone") == PEBBLE
    assert cast_deck_text("nuke", cast_count=CARDS["nuke"].charges + 1)[-1].energy_cost == 0


def test_slot_costs_sum_to_cast_cost():
    for seed in range(100):
        (wand,) = create_random_build(GAME_CATALOG, seed).wands
        for cast in cast_deck_text(" ".join(wand.cards), wand.core):
            slot_costs = compute_slot_costs(cast.energy_charges)
            assert sum(slot_costs.values()) == pytest.approx(cast.energy_cost)
            assert all(wand.cards[slot] for slot in slot_costs)


def test_every_obtainable_action_and_core_has_energy():
    fused_ids = {recipe.result_spell_id for recipe in GAME_CATALOG.recipes}
    actions = [card for card in CARDS if card.kind == "action" and (card.offered or card.id in fused_ids)]
    assert [action.id for action in actions if not action.energy] == []
    assert [core.id for core in GAME_CATALOG.cores if not core.energy] == ["lab_linear"]


def compute_bonus_multiplier(card):
    """Return the factor by which the `bonus` of `card` multiplies the total damage of its group."""
    factors = card.bonus.multiply if getattr(card, "bonus", None) else {}
    return factors.get("damage", 1) * factors.get("count", 1)


def test_every_trigger_and_condition_has_a_discount():
    cards = [
        card
        for card in CARDS
        if card.kind == "trigger" or (card.kind == "logic" and (card.only_if or card.every > 1))
    ]
    assert [card.id for card in cards if card.energy_factor >= compute_bonus_multiplier(card)] == []


def test_low_health_branch_is_free_and_gets_its_bonus():
    (cast,) = cast_deck_text("if_hp_low meteor pebble", "sprout", sensors={"hp_percent": 10})
    assert cast.energy_cost == PEBBLE
    assert [(shot.crit, shot.leech > 0) for shot in cast.shots] == [(1, True), (0, False)]


@pytest.mark.parametrize("hero", GAME_CATALOG.heroes.indices)
def test_starting_wand_recharges_fully_between_casts(hero):
    game = create_game(hero=hero)
    energy = rate_deck(build_caster(game.run, GAME_CATALOG), game.run.decks[0]).energy
    assert 0 < energy.demand < energy.recharge / 2
    game.apply(StartWave())
    (wand,) = game.run.battle.player.wands
    spent_energies = []
    while game.run.battle.tick < 60 or max(spent_energies) == 0 or spent_energies[-1]:
        game.apply(TickInput())
        spent_energies.append(wand.spent_energy)
        assert game.run.battle.tick < 900
    assert max(spent_energies) < GAME_CATALOG.cores[wand.deck.core].energy.capacity / 4


@pytest.mark.parametrize("core", GAME_CATALOG.cores.indices)
def test_stock_deck_is_not_energy_limited(core):
    assert not rate_deck(CASTER, create_default_deck(GAME_CATALOG, core)).is_energy_limited


@pytest.mark.parametrize(("attack_speed", "active_wand", "rate"), [(1, 0, 1), (2, 0, 2), (2, 1, 1)])
def test_debt_limits_cast_rate_to_scaled_recharge(attack_speed, active_wand, rate):
    harness = create_harness(EXPENSIVE_DECK, "-", attack_speed=attack_speed)
    harness.battle.player.active_wand = active_wand
    expected = 1 + (SPROUT_ENERGY.capacity + 7 * rate * SPROUT_ENERGY.recharge) // compute_cost(
        EXPENSIVE_DECK
    )
    assert count_casts(harness, 7 * 60) == expected


def test_unaffordable_cast_fires_whole_and_its_debt_is_bounded():
    harness = create_harness("damage_double " * 7 + "meteor", core="beanstalk")
    harness.equip_wand("damage_double " * 9 + "meteor", "beanstalk")
    assert harness.run_ticks(1).count_shots("meteor") == 2
    energy = GAME_CATALOG.cores["beanstalk"].energy
    assert [wand.spent_energy for wand in harness.battle.player.wands] == [
        METEOR * DOUBLE**7,
        pytest.approx(min(METEOR * DOUBLE**9, energy.capacity + MAX_DEBT_SECONDS * energy.recharge)),
    ]
    assert count_casts(harness, 120) == 0


def test_energy_recharges_without_enemies():
    harness = BattleHarness()
    harness.equip_wand("pebble", "sprout")
    (wand,) = harness.battle.player.wands
    wand.spent_energy = SPROUT_ENERGY.recharge
    harness.run_ticks(30)
    assert wand.spent_energy == pytest.approx(SPROUT_ENERGY.recharge / 2)


def test_expensive_stream_does_not_starve_the_other():
    harness = create_harness(f"{EXPENSIVE_DECK} dart", core="twin_stem").run_ticks(480)
    card_indices = [event.cards[0] for event in harness.events.wand_casts[-4:]]
    assert len(set(card_indices)) == 2


def test_energy_condition_avoids_debt_and_matches_rating():
    deck_text = "pebble if_charged damage_double damage_double damage_double frost_needle"
    rating, harness = rate_deck_text(deck_text), create_harness(deck_text)
    assert not rating.is_energy_limited
    assert rating.energy.demand == rating.energy.recharge
    for _ in range(600):
        assert harness.run_ticks(1).battle.player.wands[0].spent_energy < SPROUT_ENERGY.capacity
    assert len(harness.events.wand_casts) / 10 == pytest.approx(rating.casts_per_second, rel=0.2)


def test_rating_names_bottleneck_and_burst():
    rating = rate_deck_text("pebble damage_double pierce loop_3 frost_needle")
    assert rating.energy.bottleneck_slot == 1
    assert rating.energy.burst_factor == pytest.approx(rating.energy.demand / rating.energy.recharge)
    assert rating.energy.burst_seconds == pytest.approx(
        SPROUT_ENERGY.capacity / (rating.energy.demand - SPROUT_ENERGY.recharge)
    )


def test_trigger_and_condition_outperform_modifier_stack():
    fusion = "loop_3 ice_shard spark_bolt"
    stack = rate_deck_text(f"damage_double heavy twin damage_plus crit_up {fusion}")
    assert stack.is_energy_limited
    for deck_text in (
        f"pebble on_timer damage_double heavy twin {fusion}",
        f"if_healthy heavy twin {fusion}",
    ):
        rating = rate_deck_text(deck_text)
        assert rating.dps > 1.3 * stack.dps
        assert rating.crowd_dps > 1.3 * stack.crowd_dps


def test_advisor_puts_modifier_on_wand_with_spare_energy():
    run = create_game().run
    run.decks = [parse_test_deck(text, "sprout", GAME_CATALOG) for text in (EXPENSIVE_DECK, "stone_shot")]
    placements = evaluate_placements(run, CASTER, create_card(GAME_CATALOG, "damage_double"))
    assert find_best_placement(placements).address.wand_index == 1


def test_mod_core_without_energy_is_unlimited(tmp_path):
    core = {"id": "firefly_old", "sprite": "core", "slots": 8, "delay_sec": 0.2}
    files = {"cores.json": [core], "locale/en.po": 'msgid "CORE_FIREFLY_OLD_NAME"\nmsgstr "Old"\n'}
    catalog = load_catalog([write_mod(tmp_path, files)])
    harness = create_harness(EXPENSIVE_DECK, core="firefly_old", catalog=catalog)
    (cast,) = cast_deck_text(EXPENSIVE_DECK, "firefly_old", catalog=catalog)
    assert count_casts(harness, 8 * cast.delay_ticks) == 8
    assert harness.battle.player.wands[0].spent_energy == 0


def test_debt_is_stored_and_a_wand_without_the_key_is_full():
    battle = create_harness(EXPENSIVE_DECK).run_ticks(200).battle
    (wand,), digest = battle.player.wands, compute_digest(battle)
    stored_wand = serialize(wand)
    assert deserialize(Wand, stored_wand) == wand
    del stored_wand["energy_spent"]
    battle.player.wands[0] = deserialize(Wand, stored_wand)
    assert battle.player.wands[0].spent_energy == 0
    assert compute_digest(battle) != digest

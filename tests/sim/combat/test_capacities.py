"""Catalogs with as many statuses and affixes as the engine can hold."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from game.campaign.waves.setup import prepare_battle
from game.content.columns import AFFIX_CAPACITY, STATUS_CAPACITY, AffixColumns
from game.content.records.record import Table
from game.core.arrays import get_bit_lengths
from tests.support import TEST_CATALOG, BattleHarness, create_game


def pad_table(table, capacity, template, **fields):
    """Prepend copies of `template`, so that the game's own records get the highest bits."""
    extra = (template.model_copy(update={"id": f"extra_{n}", **fields}) for n in range(capacity - len(table)))
    return Table(table.kind_name, (*extra, *table))


FULL_CATALOG = replace(
    TEST_CATALOG,
    statuses=pad_table(TEST_CATALOG.statuses, STATUS_CAPACITY, TEST_CATALOG.statuses["burn"]),
    affixes=pad_table(
        TEST_CATALOG.affixes, AFFIX_CAPACITY, TEST_CATALOG.affixes.records[0], health=1.1, speed=1, size=1
    ),
)


def run_status_scene(catalog):
    harness = BattleHarness(catalog)
    harness.spawn_enemies([300, 340], health=1e6)
    harness.spawn_enemies(300, 100, kind="boss_turnip", health=1e6)
    for deck_text in (
        "poison_dart",
        "drench dart",
        "electrify dart",
        "loop_3 loop_2 chilling_dart",
        "burning_dart",
    ):
        for y in (0, 100):
            harness.fire_deck(deck_text, x=300, y=y)
        harness.run_ticks(10)
    status_names = [
        {status.id for index, status in enumerate(catalog.statuses) if mask >> index & 1}
        for mask in harness.enemies.status_mask.tolist()
    ]
    return status_names, harness.run_ticks(40).get_hit_damages(event_kind="status_damage")


def test_statuses_in_high_bits_match_low_bits():
    status_names, damage = run_status_scene(FULL_CATALOG)
    assert (status_names, damage) == run_status_scene(TEST_CATALOG)
    assert FULL_CATALOG.statuses.index("freeze") == STATUS_CAPACITY - 1 == 62
    assert "freeze" in status_names[0] - status_names[2]
    assert damage


def test_shot_with_every_extra_status_applies_each():
    harness, count = BattleHarness(FULL_CATALOG), STATUS_CAPACITY - len(TEST_CATALOG.statuses)
    harness.spawn_enemies(300, health=1e6)
    harness.fire_deck("dart", x=300, statuses=(1 << count) - 1)
    assert len({batch.status for batch in harness.run_ticks(32).events.status_damage}) == count


def test_get_bit_lengths_matches_int_bit_length():
    masks = [mask for bit in range(STATUS_CAPACITY) for mask in (1 << bit, (2 << bit) - 1)] + [0]
    assert get_bit_lengths(np.array(masks)).tolist() == [mask.bit_length() for mask in masks]


@pytest.mark.parametrize(
    ("field", "operation"),
    [(field, np.multiply) for field in ("health", "speed", "size", "cooldown")]
    + [(field, np.add) for field in ("armour", "ward", "regeneration")],
)
def test_affix_values_accumulate_in_float32_from_lowest_bit(field, operation):
    masks = [0, 2**AFFIX_CAPACITY - 1, *np.random.default_rng(0).integers(0, 2**AFFIX_CAPACITY, 30).tolist()]
    expected = [
        reduce(
            operation,
            (
                np.float32(getattr(affix, field))
                for index, affix in enumerate(FULL_CATALOG.affixes)
                if mask >> index & 1
            ),
            np.float32(operation.identity),
        )
        for mask in masks
    ]
    assert (
        getattr(AffixColumns(FULL_CATALOG.affixes), field).combine_values(np.array(masks, np.int32)).tolist()
        == expected
    )


@pytest.mark.parametrize("name", list(TEST_CATALOG.affixes.indices))
def test_affix_in_high_bit_matches_low_bit(name):
    def run_affix_scene(catalog):
        harness = BattleHarness(catalog)
        harness.spawn_enemies(300, kind="gunner", health=100, affixes=catalog.affixes.compute_mask([name]))
        columns = "health", "max_health", "speed", "radius", "armour", "ward"
        harness.run_ticks(30)
        values = [float(getattr(harness.enemies, column)[0]) for column in columns]
        harness.enemies.health = 0
        return values, len(harness.run_ticks().events.strikes)

    assert run_affix_scene(FULL_CATALOG) == run_affix_scene(TEST_CATALOG)


def test_elites_draw_from_every_affix():
    run, union = create_game(catalog=FULL_CATALOG).run, 0
    for run.wave in range(40, 46):
        masks = prepare_battle(run, FULL_CATALOG).spawn_schedule.affixes
        assert masks.min() >= 0
        union |= int(np.bitwise_or.reduce(masks))
    assert union == 2**AFFIX_CAPACITY - 1

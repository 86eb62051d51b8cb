from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

from game.content.records.bindings import Binding
from game.core.number_format import format_compact
from game.gfx.particles import PARTICLE_DTYPE
from game.sim.state.events import Events, HitEvents
from game.view.effects import damage_numbers
from game.view.effects.attached_particles import ID_FILTER_SIZE, find_enemy_rows
from game.view.effects.damage_numbers import CELL_SIZE_PX, MAX_LABELS_PER_BATCH, DamageNumbers
from game.view.effects.effect_player import EffectPlayer
from game.view.resources.signals import HERO_BODY_ID, NO_BODY_ID, Signal
from tests.support import TEST_CATALOG


def create_hits(rng, count, centre, radius):
    x, y = rng.uniform(centre - radius, centre + radius, (2, count)).astype(np.float32)
    damage = rng.uniform(1, 100, count) * (rng.random(count) > 0.1)
    element, zeros = rng.integers(0, 3, count, np.int32), np.zeros(count, np.int32)
    ids = np.arange(1, count + 1, dtype=np.uint32)
    return HitEvents(ids, x, y, damage, rng.random(count) < 0.4, zeros, element, zeros, zeros + 1)


def create_recording_player(view_harness):
    """Return an effect player, and the lists that receive its ground, air and attached particles."""
    player, layers = EffectPlayer(view_harness.app_context.resources, "slime", 40, 16), ([], [], [])
    player.ground_particles.emit_records, player.air_particles.emit_records = (
        layers[0].append,
        layers[1].append,
    )
    player.attached_particles.emit_records = lambda particles, _: layers[2].append(particles)
    return player, layers


def test_batched_effects_emit_same_particles_as_single_effects(view_harness):
    battle, rng, plays = view_harness.battle_harness.battle, np.random.default_rng(1), []
    for effect in rng.permutation(np.array(TEST_CATALOG.effects.records, object)):
        x, y, scale, angle = rng.uniform(1, 3, (4, rng.integers(1, 6)))
        socket = "head" if effect.placement == "socket" else None
        signal = Signal("hit", "", 900 * x, 900 * y, scale=scale, angle=angle, body=HERO_BODY_ID)
        plays.append((effect, Binding(id="test", on="hit", align="aim", socket=socket), signal, battle))
    single_player, expected_layers = create_recording_player(view_harness)
    batch_player, layers = create_recording_player(view_harness)
    with batch_player.batch_effects():
        for play in plays:
            single_player.play_effect(*play)
            batch_player.play_effect(*play)
    assert len(layers[1]) < len(expected_layers[1]) / 4
    for batches, expected_batches in zip(layers, expected_layers, strict=True):
        assert np.concatenate(batches).tolist() == np.concatenate(expected_batches).tolist()


@pytest.mark.parametrize("count", [3, 200, 20_000])
def test_effect_plays_at_limited_sample_of_visible_masked_rows(view_harness, count):
    rng, camera = np.random.default_rng(count), view_harness.camera
    x, y = rng.uniform(1000, 3000, (2, count)).astype(np.float32)
    x[0], y[0], mask = camera.x, camera.y, np.arange(count) % 3 != 1
    player, (_, air_batches, _) = create_recording_player(view_harness)
    signal = Signal("hit", "fire", x, y, mask=mask)
    player.handle_signal(signal, view_harness.battle_harness.battle, camera)
    positions = set(np.concatenate(air_batches, dtype=PARTICLE_DTYPE)[["x", "y"]].tolist())
    is_eligible = mask & camera.get_visible_mask(x, y, 80)
    assert positions <= set(zip(x[is_eligible].tolist(), y[is_eligible].tolist(), strict=True))
    assert len(positions) == min(is_eligible.sum(), TEST_CATALOG.effects["hit"].max_per_tick)
    assert player.pending_sounds[0].at == (0, 0)


def test_hit_signals_partition_rows_by_outcome_and_element(view_harness):
    rng, translator = np.random.default_rng(2), view_harness.app_context.resources.signal_translator
    batches = [create_hits(rng, count, 2000, 500) for count in (40, 0, 25)]
    expected = defaultdict(list)
    for hits in batches:
        for x, damage, is_crit, element in zip(hits.x, hits.damage, hits.is_crit, hits.element, strict=True):
            for name in ("ward_hit",) if not damage else ("hit", "crit") if is_crit else ("hit",):
                expected[name, TEST_CATALOG.elements.records[element].id].append(x)
    signals = translator.translate_events(Events(hits=batches), view_harness.battle_harness.battle, "soft")
    assert {(signal.name, signal.subject): list(signal.x[signal.mask]) for signal in signals} == expected


@pytest.mark.parametrize("max_sorted_cells", [8, 1024])
def test_damage_labels_show_largest_visible_cell_totals(view_harness, monkeypatch, max_sorted_cells):
    monkeypatch.setattr(damage_numbers, "MAX_SORTED_CELLS", max_sorted_cells)
    rng, battle, camera = np.random.default_rng(3), view_harness.battle_harness.battle, view_harness.camera
    numbers, labels, hits_by_cell = (
        DamageNumbers(view_harness.app_context.resources, None),
        [],
        defaultdict(list),
    )
    numbers._emit_labels = lambda new_labels, _: labels.extend(new_labels)
    for battle.tick in range(1, 11):
        hits = create_hits(rng, 80, 2000, 900)
        numbers.handle_events(Events(hits=[hits]), battle, camera, 0)
        for row in camera.get_visible_rows(hits.x, hits.y, 0):
            hits_by_cell[hits.x[row] // CELL_SIZE_PX, hits.y[row] // CELL_SIZE_PX].append(
                (hits.x[row], hits.damage[row], hits.damage[row] * hits.is_crit[row])
            )
    totals = sorted((*np.sum(rows, axis=0)[1:], rows[0][0]) for rows in hits_by_cell.values())
    assert [(label.text, label.x) for label in labels] == [
        (format_compact(total) + "!" * int(2 * crit_total > total), x)
        for total, crit_total, x in totals[-MAX_LABELS_PER_BATCH:]
    ]


@pytest.mark.parametrize("enemy_count", [0, 1, 50, 3000])
def test_enemy_rows_match_dictionary_lookup(enemy_count):
    rng = np.random.default_rng(enemy_count)
    ids = rng.permutation(3 * ID_FILTER_SIZE)[:enemy_count].astype(np.uint32) + 1
    body_ids = np.array([NO_BODY_ID, HERO_BODY_ID, *ids[:9], *ids[:3], *(ids[:9] + ID_FILTER_SIZE), 7])
    row_by_id = {enemy_id: row for row, enemy_id in enumerate(ids.tolist())}
    indices, rows = find_enemy_rows(SimpleNamespace(enemies=SimpleNamespace(id=ids)), body_ids)
    assert dict(zip(indices.tolist(), rows.tolist(), strict=True)) == {
        index: row_by_id[body_id] for index, body_id in enumerate(body_ids.tolist()) if body_id in row_by_id
    }

from itertools import combinations

import numpy as np
import pytest

from game.content.loading.loader import load_catalog
from game.content.records.settings import Settings
from game.view.resources.quality import QUALITY_PRESETS
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.enemy_layer import compute_enemy_poses
from game.view.sprites.status_marks import MAX_ICON_COUNT, build_status_icons
from tests.support import TEST_CATALOG, write_mod


def build_mark_batch(view_harness):
    battle, sprite_tables = (
        view_harness.battle_harness.battle,
        view_harness.app_context.resources.sprite_tables,
    )
    return build_status_icons(
        battle,
        TEST_CATALOG,
        sprite_tables,
        view_harness.camera,
        compute_enemy_poses(battle, sprite_tables, 99),
    )


@pytest.mark.parametrize("quality", QUALITY_PRESETS)
def test_status_marks_are_distinct_at_every_quality(view_harness, quality):
    view_harness.app_context.settings.apply_settings(Settings(quality=quality))
    view_harness.app_context.resources.sprite_tables.status_tint[:] = 0
    view_harness.battle_harness.spawn_enemies(200)
    view_harness.battle_harness.run_ticks(20)
    greyscale_regions = [view_harness.render_region(200, -24, 10).mean(axis=2)]
    for bit in range(len(TEST_CATALOG.statuses)):
        view_harness.battle_harness.enemies.status_mask[0] = 1 << bit
        greyscale_regions.append(view_harness.render_region(200, -24, 10).mean(axis=2))
    assert min((abs(first - second) > 25).sum() for first, second in combinations(greyscale_regions, 2)) > 30


def test_multiple_status_marks_are_laid_out_horizontally(view_harness):
    view_harness.battle_harness.spawn_enemies(200)
    view_harness.battle_harness.enemies.status_mask[0] = 0b100101
    mark_batch = build_mark_batch(view_harness)
    assert (
        mark_batch.sprite.tolist()
        == view_harness.app_context.resources.sprite_tables.status_icon[[0, 2, 5]].tolist()
    )
    assert mark_batch.x == pytest.approx([2184, 2200, 2216], abs=1)


def test_mark_sample_is_bounded_stable_and_includes_elite(view_harness):
    harness = view_harness.battle_harness
    harness.spawn_enemies(np.linspace(-600, 600, 2000), 100)
    harness.spawn_enemies(0, -200, kind="knight")
    harness.enemies.status_mask[:] = 0b11
    mark_batch = build_mark_batch(view_harness)
    assert (len(mark_batch.x), (mark_batch.y == 1800).sum()) == (MAX_ICON_COUNT, 2)
    harness.enemies.remove(np.flatnonzero(harness.enemies.x < mark_batch.x.min()))
    assert build_mark_batch(view_harness).x.tolist() == mark_batch.x.tolist()


def test_mod_status_without_mark_uses_its_icon(offscreen, tmp_path):
    itch = {"id": "itch", "sprite": "coin", "colour": "#FFFFFF", "duration_sec": 1}
    po_source = 'msgid "STATUS_ITCH_NAME"\nmsgstr "Itch"\n'
    catalog = load_catalog(
        [write_mod(tmp_path / "mod", {"statuses.json": [itch], "locale/en.po": po_source})]
    )
    sprite_tables = SpriteTables(catalog, offscreen.device.atlas)
    assert sprite_tables.status_icon[catalog.statuses.index("itch")] == sprite_tables.sprite_ids["coin"]

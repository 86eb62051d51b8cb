import json
from collections import defaultdict

import numpy as np
import pytest

from game.campaign.builds.codes import decode_build
from game.campaign.camera_framing import CameraFraming
from game.campaign.commands import StartWave
from game.campaign.persistence.snapshot import compute_digest
from game.content.loading.loader import load_catalog
from game.content.records.perks import Reaction
from game.lab.bots.policies import BOTS, play_waves
from game.lab.run_metrics import RunMetrics
from game.sim.hero.timed_effects import apply_effect
from game.sim.shots.launching import compact_specs
from game.sim.state.shot_specs import DamageSource
from game.sim.state.tick_context import TickInput
from tests.cli import invoke_cli
from tests.support import GAME_CATALOG, BattleHarness, create_game, write_mod

SHORT_WAVES = {
    f"waves/wave_{wave:02}.json": {
        "wave_num": wave,
        "duration_sec": 4,
        "clear_condition": "survive_duration",
        "spawn_groups": [{"enemy_id": "bat_fast", "count": 12, "spawn_mode": "instant"}],
    }
    for wave in (1, 2)
}


def sum_damage_by_source(harness):
    damage_by_source = defaultdict(float)
    for hits, sources in zip(harness.events.hits, harness.events.hit_sources, strict=True):
        for source, damage in zip(sources.tolist(), hits.damage.tolist(), strict=True):
            damage_by_source[DamageSource(source).name] += damage
    return damage_by_source


def test_metrics_sum_to_run_statistics_and_change_no_digest(tmp_path):
    catalog = load_catalog([write_mod(tmp_path, SHORT_WAVES)])
    game, reference_game = create_game(catalog=catalog), create_game(catalog=catalog)
    metrics = RunMetrics(game)
    play_waves(game, BOTS["stationary"](1), 2, apply_command=metrics.apply)
    play_waves(reference_game, BOTS["stationary"](1), 2)
    assert compute_digest(game.run) == compute_digest(reference_game.run)
    assert [(wave.wave, wave.encounter, wave.seconds) for wave in metrics.waves] == [
        (1, "wave_01", 4),
        (2, "wave_02", 4),
    ]
    assert sum(wave.kills for wave in metrics.waves) == game.run.statistics.kill_count > 0
    assert sum(wave.gold for wave in metrics.waves) == game.run.statistics.gold
    assert all(0 < wave.on_screen_median <= wave.alive_median <= 12 for wave in metrics.waves)
    assert sum(metrics.compute_damage_share().values()) == pytest.approx(1, abs=1e-3)
    assert metrics.describe_cause_of_death() is None


@pytest.mark.parametrize(
    ("enemy_id", "expected_cause"), [("bat_fast", "bat_fast: contact"), ("wasp", "wasp: shot")]
)
def test_cause_of_death_names_enemy_and_attack(tmp_path, enemy_id, expected_cause):
    group = {"enemy_id": enemy_id, "count": 40, "spawn_mode": "instant"}
    wave = {"wave_num": 1, "duration_sec": 60, "spawn_groups": [group]}
    game = create_game(catalog=load_catalog([write_mod(tmp_path, {"waves/wave_01.json": wave})]))
    game.run.stat_overrides = {"max_health": 3, "max_shield": 0, "regeneration": 0}
    metrics = RunMetrics(game)
    metrics.apply(StartWave())
    while not game.is_over:
        metrics.apply(TickInput())
    assert metrics.describe_cause_of_death() == expected_cause
    assert metrics.waves[0].health_lost == pytest.approx(game.stats["max_health"])


def test_timed_effect_reports_itself_as_cause(harness):
    effect = next(effect for effect in GAME_CATALOG.timed_effects if effect.health < 0)
    apply_effect(harness.battle, harness.battle.player, harness.create_context(), effect.id, "test")
    assert {event.cause.effect for event in harness.run_ticks(120).events.hero_damage_events} == {effect.id}


@pytest.mark.parametrize(("move", "expected_source"), [("melee", "MELEE"), ("soul", "SKILLS")])
def test_move_damage_has_source_of_move(harness, move, expected_source):
    harness.spawn_enemies([50, 200])
    harness.hero.soul = 100
    assert set(sum_damage_by_source(harness.press_move(move).run_ticks(90))) == {expected_source}


def test_wand_and_reaction_that_share_a_card_are_separated_across_compaction():
    harness = BattleHarness(reactions=[Reaction(on="time", cooldown_sec=0.5, cast="dart")])
    harness.spawn_enemies(300)
    harness.equip_wand("dart@2")
    compact_specs(harness.run_ticks(10).battle)
    damage_by_source, hit_damages = sum_damage_by_source(harness.run_ticks(60)), harness.get_hit_damages()
    reaction_damage = min(hit_damages) * hit_damages.count(min(hit_damages))
    assert damage_by_source == pytest.approx(
        {"OTHER": reaction_damage, "WANDS": sum(hit_damages) - reaction_damage}
    )


def test_minion_damage_has_source_of_its_caster():
    card_id = next(card.id for card in GAME_CATALOG.cards if getattr(card, "minion", None))
    harness = BattleHarness(reactions=[Reaction(cast=card_id)])
    harness.spawn_enemies(np.arange(100, 400, 60))
    harness.run_ticks(180)
    assert harness.battle.minions
    assert set(sum_damage_by_source(harness)) == {"OTHER"}


def test_visible_count_follows_zoom(harness):
    harness.spawn_enemies([630, 650, 0, 0], [0, 0, 350, 370])
    assert CameraFraming(harness.battle, harness.catalog).count_visible_enemies(harness.battle) == 2
    harness.spawn_enemies(np.full(1200, 1900))
    assert CameraFraming(harness.battle, harness.catalog).count_visible_enemies(harness.battle) == 4


def test_sim_plays_one_wave_from_a_reported_build_code(tmp_path):
    arguments = "sim", "--mod", write_mod(tmp_path / "mod", SHORT_WAVES), "--waves"
    code = json.loads(invoke_cli(*arguments, 2, "--json").stdout)["waves"][1]["build"]
    replay_path = tmp_path / "wave.replay"
    result = invoke_cli(*arguments, 1, "--wave", 2, "--build", code, "--record", replay_path, "--json")
    report = json.loads(result.stdout)
    assert [(wave["wave"], wave["build"]) for wave in report["waves"]] == [(2, code)]
    assert list(report["damage_share"]) == ["wands", "melee", "skills", "other"]
    assert (report["outcome"], report["wave"], report["cause_of_death"]) == ("stopped", 2, None)
    assert decode_build(GAME_CATALOG, code).upgrades
    assert invoke_cli("replay", replay_path, "--verify").exit_code == 0


def test_sim_prints_aligned_table(tmp_path):
    lines = invoke_cli("sim", "--mod", write_mod(tmp_path, SHORT_WAVES), "--waves", 1).stdout.splitlines()
    assert lines[1].split()[:3] == ["1", "wave_01", "4.0"]
    assert len(lines[0]) == len(lines[1])


@pytest.mark.parametrize("arguments", [("--build", "POTnonsense"), ("--wave", 10**6)])
def test_sim_rejects_invalid_start(arguments):
    result = invoke_cli("sim", *arguments)
    assert (result.exit_code, result.stderr.startswith("Error: ")) == (1, True)

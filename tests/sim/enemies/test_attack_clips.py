"""Enemy attacks whose events are at normalised times."""

from dataclasses import replace

import numpy as np
import pytest

from game.campaign.persistence.id_tables import build_id_tables, remap_battle
from game.campaign.persistence.snapshot import compute_digest
from game.content.records.enemies import Enemy
from game.content.records.record import Table
from game.core.schema import deserialize, serialize
from game.sim.combat.statuses import apply_status
from game.sim.enemies.threats import compute_threats
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState
from tests.support import TEST_CATALOG, BattleHarness

HITBOX = {"kind": "hitbox", "at": 0.25, "until": 0.5, "offset": 300, "radius": 50}
STRIKE = {"kind": "strike", "at": 0.75, "turn": 90, "attack": {"damage": 3, "shots": 1}}


def build_enemy(*events, phases=(), **attack_fields):
    attack = {"damage": 10, "windup_sec": 1, "duration_sec": 2, "events": events} | attack_fields
    fields = serialize(TEST_CATALOG.enemies["post"]) | {"id": "clip", "attacks": [attack], "phases": phases}
    return deserialize(Enemy, fields)


def create_harness(*events, **fields):
    """Return a harness whose enemy, 300 px right of the hero, starts a clip of 120 ticks in 60 ticks."""
    enemies = Table("enemy", (*TEST_CATALOG.enemies, build_enemy(*events, **fields)))
    harness = BattleHarness(replace(TEST_CATALOG, enemies=enemies))
    harness.spawn_enemies(300, kind="clip")
    harness.enemies.state_end_tick[:] = 0
    return harness.run_ticks()


def get_threats(harness):
    return compute_threats(harness.battle, harness.catalog)


@pytest.mark.parametrize(("clip_tick", "expected_damage"), [(29, 0), (30, 10), (59, 10), (60, 0)])
def test_hitbox_hits_only_while_open(clip_tick, expected_damage):
    harness = create_harness(HITBOX)
    harness.hero.y += 200
    harness.run_ticks(60 + clip_tick - 1).hero.y -= 200
    assert harness.run_ticks().events.hero_damage == expected_damage


def test_strike_follows_its_telegraph_and_clip_finishes_on_time():
    harness = create_harness(STRIKE).run_ticks(60 + 89)
    threats = get_threats(harness)
    assert not harness.battle.hostile_shots
    shots = harness.run_ticks().battle.hostile_shots
    expected_direction = pytest.approx([0, -1], abs=1e-5)
    assert np.array([shots.vx[0], shots.vy[0]]) / abs(shots.vy[0]) == expected_direction
    assert np.array([threats.dx[0], threats.dy[0]]) / abs(threats.dy[0]) == expected_direction
    assert not harness.run_ticks(29).events.finished_clips
    assert len(harness.run_ticks().events.finished_clips) == 1
    assert harness.enemies.attack_state[0] == AttackState.WAITING


def test_hitbox_is_telegraphed_from_48_ticks_before_it_opens():
    harness = create_harness(HITBOX).run_ticks(41)
    assert not len(get_threats(harness).x)
    threats = get_threats(harness.run_ticks(25))
    expected = harness.hero.x, harness.hero.y, 50, 0.5
    assert (threats.x[0], threats.y[0], threats.radius[0], threats.progress[0]) == pytest.approx(expected)


def test_parried_hitbox_cancels_the_later_events():
    harness = create_harness(HITBOX, STRIKE).run_ticks(82).press_move("parry").run_ticks(110)
    assert harness.events.count_cues("parry") == 1
    assert (len(harness.battle.hostile_shots), harness.events.finished_clips) == (0, [])


def test_freeze_pauses_the_clip():
    harness = create_harness(STRIKE).run_ticks(60 + 89)
    kind, rows = harness.catalog.statuses.index("freeze"), np.arange(1)
    apply_status(harness.battle, harness.catalog, kind, rows, np.ones(1), np.zeros(1, np.int32))
    assert len(harness.run_ticks(60).battle.hostile_shots) == 1
    assert not harness.events.finished_clips


def test_roar_pushes_the_hero_and_phase_event_retains_health():
    phases = [{"below_health": 0.5, "attacks": [{}]}]
    events = {"kind": "roar", "at": 0, "radius": 400}, {"kind": "phase", "at": 0.5}
    harness = create_harness(*events, phases=phases).run_ticks(119)
    enemies, first_phase = harness.enemies, int(harness.enemies.phase[0])
    assert harness.hero.x < harness.CENTRE_PX - 10
    harness.run_ticks()
    assert (enemies.phase[0], enemies.health[0]) == (first_phase + 1, enemies.max_health[0])


def test_clip_continues_after_a_save():
    harness = create_harness(STRIKE | {"at": 0.1}, HITBOX).run_ticks(80)
    battle = deserialize(Battle, serialize(harness.battle))
    remap_battle(battle, build_id_tables(harness.catalog), harness.catalog)
    expected_digest = compute_digest(harness.run_ticks(60).battle)
    harness.battle = battle
    assert compute_digest(harness.run_ticks(60).battle) == expected_digest


@pytest.mark.parametrize(
    ("event", "fields", "message"),
    [
        (HITBOX, {"repeats": 2}, "with events cannot"),
        (STRIKE | {"attack": {"leap_sec": 1}}, {}, "strike's attack cannot"),
        ({"kind": "phase", "at": 1}, {}, "last phase"),
    ],
)
def test_invalid_clip_is_rejected(event, fields, message):
    with pytest.raises(ValueError, match=message):
        build_enemy(event, **fields)


def test_colossus_plays_a_clip_in_its_first_phase():
    harness = BattleHarness(max_health=1e6, enemy_cooldown=0.2, enemy_windup=0.2)
    harness.spawn_enemies(500, kind="boss_colossus")
    assert harness.run_ticks(480).events.finished_clips

"""Fires every card in a real battle and checks each effect that its record declares."""

from dataclasses import replace
from math import degrees

import numpy as np
import pytest

from game.content.loading.loader import load_catalog
from game.content.records.cores import CoreEnergy
from game.content.records.perks import Reaction
from game.content.records.record import Table
from game.content.records.shots import SHOT_STATS
from tests.support import GAME_CATALOG, TEST_CATALOG, BattleHarness, cast_deck_text, write_mod

NO_ENEMY_DAMAGE = {"enemy_damage": 0}


def parametrize_cards(kind):
    """Cards with `on` or `per` need a moving hero, and are tested in `hero/test_move_casts.py`."""
    cards = [
        card
        for card in GAME_CATALOG.cards
        if card.kind == kind and not (getattr(card, "on", None) or getattr(card, "per", None))
    ]
    return pytest.mark.parametrize("card", cards, ids=lambda card: card.id)


def create_fired_harness(deck_text, **shot_overrides):
    harness = BattleHarness(**NO_ENEMY_DAMAGE)
    harness.fire_deck(deck_text, **shot_overrides)
    return harness


def spawn_crowd(harness):
    """Spawn a dense grid of stationary enemies around the hero."""
    x, y = np.meshgrid(np.arange(-420, 700, 40), np.arange(-400, 401, 40))
    harness.spawn_enemies(x.ravel(), y.ravel(), health=1e7)
    return harness


def run_single_hit(deck_text, kind="post", prepare_scene=None, **shot_overrides):
    """Fire one shot into an enemy at the muzzle, so that it hits regardless of trajectory."""
    harness = BattleHarness(**NO_ENEMY_DAMAGE)
    enemy = harness.spawn_enemies(0, kind=kind, health=1e6)
    if prepare_scene:
        prepare_scene(harness)
    harness.fire_deck(deck_text, **{"blink": 0.0, "orbit": 0.0, "number": 1.0} | shot_overrides)
    return harness.run_ticks(4), enemy


def trace_shot_path(deck_text, tick_count=20, **shot_overrides):
    """Return the first projectile's positions as complex offsets from the hero."""
    harness = create_fired_harness(deck_text, spread=0.0, arc=0.0, **shot_overrides)
    points = [complex(harness.shots.x[0], harness.shots.y[0])]
    while len(points) <= tick_count and harness.run_ticks().shots:
        points.append(complex(harness.shots.x[0], harness.shots.y[0]))
    return np.array(points) - complex(harness.CENTRE_PX, harness.CENTRE_PX)


def prepare_straight_shot(deck_text, **shot_overrides):
    """Return a harness and a function that fires one straight, colliding shot.

    `shot_overrides` restores the parameter under test.
    """
    straight_overrides = dict.fromkeys(
        [
            "spread",
            "arc",
            "aim",
            "blink",
            "beam",
            "ghost",
            "orbit",
            "recall",
            "sway",
            "curve",
            "acceleration",
            "homing",
        ],
        0.0,
    )
    harness = BattleHarness(**NO_ENEMY_DAMAGE)
    return harness, lambda: harness.fire_deck(
        deck_text, **straight_overrides | {"number": 1.0, "speed": 600.0, "lifetime": 2.0} | shot_overrides
    )


def check_damage(deck_text, shot):
    harness, enemy = run_single_hit(deck_text, crit=0.0, growth=0.0, ghost=0.0, blast=0.0, zone=-1)
    assert harness.get_hit_damages(enemy)[0] == pytest.approx(shot.damage)


def check_speed(deck_text, shot):
    if not shot.beam:
        assert create_fired_harness(deck_text).shots.speed[0] == pytest.approx(shot.speed / 60)


def check_radius(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(
        deck_text, growth=0.0, blast=0.0, zone=-1, minion=-1, pierce=9.0, bounce=0.0, statuses=0
    )
    grazed, missed = harness.spawn_enemies([200, 200], [shot.radius + 13, -shot.radius - 15])
    fire_shot()
    assert (len(harness.run_ticks(30).get_hit_damages(grazed)), len(harness.get_hit_damages(missed))) == (
        1,
        0,
    )


def check_lifetime(deck_text, shot):
    harness = create_fired_harness(deck_text, recall=0.0, beam=0.0, speed=3.0, acceleration=0.0)
    assert harness.run_ticks(max(round(shot.lifetime * 60), 1) - 1).shots
    assert not harness.run_ticks().shots


def check_count(deck_text, shot):
    assert len(create_fired_harness(deck_text).shots) == shot.projectile_count > 1


def get_shot_headings(harness):
    return np.degrees(np.angle(harness.shots.vx + 1j * harness.shots.vy))


def check_arc(deck_text, shot):
    gaps = np.diff(get_shot_headings(create_fired_harness(deck_text, spread=0.0))) % 360
    assert gaps == pytest.approx(shot.arc / shot.projectile_count, abs=0.01)


def check_spread(deck_text, shot):
    errors = get_shot_headings(create_fired_harness(deck_text, copy_count=200, number=1.0, aim=0.0, sway=0.0))
    assert np.ptp(errors) == pytest.approx(shot.spread, rel=0.06)


def check_aim(deck_text, shot):
    assert abs(degrees(np.angle(trace_shot_path(deck_text)[1]))) == pytest.approx(shot.aim, abs=0.1)


def check_blink(deck_text, _):
    assert trace_shot_path(deck_text)[0] == pytest.approx(300, abs=0.01)


def check_beam(deck_text, shot):
    (beams,) = (harness := create_fired_harness(deck_text).run_ticks()).events.beams
    assert np.hypot(beams.to_x - beams.from_x, beams.to_y - beams.from_y) == pytest.approx(
        shot.beam, abs=0.01
    )
    assert not harness.shots


def check_ghost(deck_text, _):
    assert not run_single_hit(deck_text, blast=0.0, zone=-1)[0].get_hit_damages()


def check_pierce(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, blast=0.0, bounce=0.0, zone=-1, statuses=0)
    harness.spawn_enemies(100 + 2 * np.arange(shot.pierce + 3))
    fire_shot()
    assert len(harness.run_ticks(60).get_hit_damages()) == shot.pierce + 1


def check_bounce(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, pierce=0.0, beam=shot.beam, statuses=0)
    harness.spawn_enemies(200 + 70 * np.arange(12), 70 * (np.arange(12) % 2))
    fire_shot()
    assert (
        len({*(int(enemy) for hits in harness.run_ticks(120).events.hits for enemy in hits.enemy_id)})
        == shot.bounce + 1
    )


def check_homing(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, homing=shot.homing, speed=shot.speed)
    off_axis_enemy = harness.spawn_enemies(330, 70)
    fire_shot()
    assert harness.run_ticks(120).get_hit_damages(off_axis_enemy)


def check_acceleration(deck_text, shot):
    step_lengths = abs(np.diff(trace_shot_path(deck_text, 10)))
    assert np.diff(step_lengths) == pytest.approx(shot.acceleration / 3600, abs=0.002)


def check_sway(deck_text, shot):
    angles = np.degrees(np.angle(np.diff(trace_shot_path(deck_text, 36))))
    assert (angles.min(), angles.max()) == pytest.approx((-shot.sway, shot.sway), abs=0.1)


def check_curve(deck_text, _):
    assert np.unwrap(np.angle(np.diff(trace_shot_path(deck_text, 120))))[-1] > 2 * np.pi


def check_orbit(deck_text, shot):
    assert abs(trace_shot_path(deck_text, 60, lifetime=2.0)[-1]) == pytest.approx(shot.orbit, abs=0.1)


def check_recall(deck_text, _):
    harness = BattleHarness(**NO_ENEMY_DAMAGE)
    enemy = harness.spawn_enemies(120, health=1e6)
    harness.fire_deck(deck_text, statuses=0)
    assert len(harness.run_ticks(240).get_hit_damages(enemy)) == 2
    assert abs(trace_shot_path(deck_text, 400)[-1]) < 45


def check_growth(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, execute=0.0)
    harness.spawn_enemies([20, 600])
    fire_shot()
    harness.shots.pierce = 5
    near, far = harness.run_ticks(70).get_hit_damages()
    assert far / near == pytest.approx(1 + shot.growth * 0.85, rel=0.15)


def check_crit(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, copy_count=2000, statuses=0, blast=0.0, bounce=0.0)
    harness.spawn_enemies(40, health=1e9)
    fire_shot()
    assert np.mean(np.array(harness.run_ticks(3).get_hit_damages()) > shot.damage * 1.5) == pytest.approx(
        shot.crit, abs=0.04
    )


def check_knockback(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, blast=0.0, zone=-1, minion=-1, statuses=0)
    enemy = harness.spawn_enemies(300, kind="walker")
    harness.enemies.speed = 0
    fire_shot()
    assert harness.run_ticks(60).get_enemy_position(enemy)[0] - 300 == pytest.approx(
        min(shot.knockback / 60, 14) * 5, abs=1
    )


def check_blast(deck_text, shot):
    harness, fire_shot = prepare_straight_shot(deck_text, speed=3.0, lifetime=0.02, ghost=1.0, statuses=0)
    inside_enemy, outside_enemy = harness.spawn_enemies(
        [0, 0], [shot.blast * shot.area + 12, -shot.blast * shot.area - 16]
    )
    fire_shot()
    assert (
        len(harness.run_ticks(3).get_hit_damages(inside_enemy)),
        len(harness.get_hit_damages(outside_enemy)),
    ) == (1, 0)


def check_area(deck_text, shot):
    assert create_fired_harness(deck_text, blast=50.0, lifetime=0.02).run_ticks().events.blasts[
        0
    ].radius == pytest.approx(50 * shot.area)


def check_linger(deck_text, shot):
    harness, _ = run_single_hit(deck_text, statuses=TEST_CATALOG.statuses.compute_mask(["burn"]))
    assert len(harness.run_ticks(600).get_hit_damages(event_kind="status_damage")) == 6 * shot.linger


def check_drill(deck_text, shot):
    harness, enemy = run_single_hit(deck_text, "knight", ghost=0.0, damage_type=0)
    assert harness.get_hit_damages(enemy)[0] == shot.damage


def check_exploit(deck_text, shot):
    harness, enemy = run_single_hit(
        deck_text, prepare_scene=lambda harness: (harness.fire_deck("poison_dart"), harness.run_ticks(2))
    )
    assert harness.get_hit_damages(enemy)[1] == pytest.approx(shot.damage * (1 + shot.exploit))


def check_slayer(deck_text, shot):
    harness, enemy = run_single_hit(deck_text, "knight", drill=1.0)
    assert harness.get_hit_damages(enemy) == [shot.damage * (1 + shot.slayer)]


def check_execute(deck_text, shot):
    def count_deaths(fraction):
        return run_single_hit(
            deck_text,
            prepare_scene=lambda harness: setattr(harness.enemies, "health", 1000 * fraction),
            damage=1.0,
        )[0].death_count

    assert (count_deaths(shot.execute), count_deaths(shot.execute + 0.01)) == (1, 0)


def check_leech(deck_text, shot):
    harness, _ = run_single_hit(deck_text, prepare_scene=lambda harness: setattr(harness.hero, "health", 50))
    assert harness.run_ticks(60).hero.health == pytest.approx(50 + shot.damage * shot.leech)


def check_guard(deck_text, _):
    harness, fire_shot = prepare_straight_shot(deck_text)
    harness.spawn_hostile_shot(300, vx=-1)
    fire_shot()
    assert not harness.run_ticks(40).battle.hostile_shots


def check_blood(deck_text, shot):
    harness = BattleHarness()
    harness.equip_wand(deck_text)
    harness.spawn_enemies(300, health=1e9)
    assert harness.run_ticks().hero.health == pytest.approx(100 - shot.blood)
    harness.hero.health = 1.1
    assert harness.run_ticks(300).hero.health == 1


def check_proc(deck_text, shot):
    harness = BattleHarness(reactions=[Reaction(on="hit", every=1000, heal=1)], **NO_ENEMY_DAMAGE)
    harness.spawn_enemies(0, health=1e6)
    harness.fire_deck(deck_text, number=1.0)
    assert harness.run_ticks(4).battle.player.reaction_states[0].trigger_count == pytest.approx(shot.proc)


def check_card_effects(card, deck_text, stats):
    (shot,) = cast_deck_text(deck_text)[0].shots
    for stat in stats:
        globals()[f"check_{stat}"](deck_text, shot)
    for status in card.statuses:
        kind = TEST_CATALOG.statuses.index(status)
        assert (
            run_single_hit(deck_text, ghost=0.0, statuses=shot.statuses & 1 << kind)[0].enemies.status_mask[0]
            == 1 << kind
        )
    if card.zone:
        zone, harness = TEST_CATALOG.zones[card.zone], create_fired_harness(deck_text, number=1.0)
        while not harness.run_ticks().battle.zones:
            assert harness.shots
        zones = harness.battle.zones
        inside = harness.spawn_enemies(
            zones.x[0] - harness.CENTRE_PX, zones.y[0] - harness.CENTRE_PX + zone.radius, health=1e6
        )
        assert harness.run_ticks(round(zone.interval_sec * 60)).get_hit_damages(inside)
        assert not zone.status or harness.enemies.status_mask[0] & TEST_CATALOG.statuses.compute_mask(
            [zone.status]
        )
        assert not harness.run_ticks(round(zone.duration_sec * 60)).battle.zones


def test_every_shot_stat_has_check_function():
    assert [stat for stat in SHOT_STATS if f"check_{stat}" not in globals()] == []


@parametrize_cards("action")
def test_action_card_damages_crowd_and_matches_record(card):
    harness = spawn_crowd(BattleHarness(**NO_ENEMY_DAMAGE))
    harness.equip_wand(card.id)
    assert sum(harness.run_ticks(45).get_hit_damages(card=card.id)) > 0
    if card.minion:
        assert set(harness.battle.minions.kind) == {TEST_CATALOG.minions.index(card.minion)}
    if card.charges:
        harness.battle.player.stats["attack_speed"] = 99
        assert len(harness.run_ticks(60 + 3 * card.charges).events.wand_casts) == card.charges
    check_card_effects(card, card.id, card.shot.model_fields_set)


@parametrize_cards("modifier")
def test_modifier_card_changes_shot_as_recorded(card):
    deck_text = f"{card.id} dart"
    (before,), (after,) = (cast_deck_text(deck)[0].shots for deck in ("dart", deck_text))
    stats = {*card.add, *card.multiply}
    for stat in stats:
        field = stat.replace("count", "number")
        expected = (getattr(before, field) + card.add.get(stat, 0)) * card.multiply.get(stat, 1)
        assert getattr(after, field) == pytest.approx(expected) != getattr(before, field)
    check_card_effects(card, deck_text, stats)
    if card.element:
        assert run_single_hit(deck_text)[0].events.hits[0].element == TEST_CATALOG.elements.index(
            card.element
        )
    if card.haste:
        assert len(collect_volley_sizes(deck_text)) > len(collect_volley_sizes("dart"))


def collect_volley_sizes(deck_text, prepare_scene=None, **input_fields):
    """Return the shot count of each cast during four seconds of firing."""
    harness = BattleHarness(**NO_ENEMY_DAMAGE)
    harness.equip_wand(deck_text)
    harness.spawn_enemies(160, health=1e9)
    if prepare_scene:
        prepare_scene(harness)
    return [len(event.cards) for event in harness.run_ticks(240, **input_fields).events.wand_casts]


TRIGGER_SETUPS = {
    "hit": ({}, lambda harness: harness.spawn_enemies(100)),
    "kill": ({}, lambda harness: harness.spawn_enemies(100, health=1)),
    "expire": ({"lifetime": 0.1}, lambda harness: None),
    "timer": ({"timer": 0.1}, lambda harness: None),
    "crit": ({"crit": 1.0}, lambda harness: harness.spawn_enemies(100)),
    "bounce": ({"bounce": 1.0}, lambda harness: harness.spawn_enemies(100)),
    "near": ({}, lambda harness: harness.spawn_enemies(100, 110)),
    "ailing": ({}, lambda harness: (harness.spawn_enemies(100), harness.fire_deck("poison_dart", x=100))),
    "elite": ({}, lambda harness: harness.spawn_enemies(100, kind="knight")),
}


@parametrize_cards("trigger")
def test_trigger_card_releases_payload_only_on_its_event(card):
    def count_released_payloads(shot_overrides, prepare_scene):
        harness = BattleHarness()
        prepare_scene(harness)
        harness.fire_deck(f"dart {card.id} slow_dart", **shot_overrides)
        return harness.run_ticks(12).count_shots("slow_dart") + len(harness.get_hit_damages(card="slow_dart"))

    needs_direct_hit = card.when in ("kill", "crit", "bounce", "ailing", "elite")
    assert count_released_payloads(*TRIGGER_SETUPS[card.when]) == 1
    assert (
        count_released_payloads(
            {}, lambda harness: harness.spawn_enemies(100, 0 if needs_direct_hit else 200)
        )
        == 0
    )


def create_hero_setter(**values):
    return lambda harness: [setattr(harness.hero, name, value) for name, value in values.items()]


def create_distance_setter(distance):
    return lambda harness: setattr(harness.enemies, "x", harness.CENTRE_PX + distance)


def drain_wand(harness):
    """Give the wand a core that stays nearly empty for the whole test."""
    energy = CoreEnergy(capacity=1000, recharge=1)
    cores = Table("core", (core.model_copy(update={"energy": energy}) for core in harness.catalog.cores))
    harness.catalog = replace(harness.catalog, cores=cores)
    harness.battle.player.wands[0].spent_energy = 0.99 * energy.capacity


SENSOR_SETUPS = {
    "energy_percent": ({"prepare_scene": drain_wand}, {}),
    "hp_percent": ({"prepare_scene": create_hero_setter(health=10)}, {}),
    "enemy_distance": (
        {"prepare_scene": create_distance_setter(60)},
        {"prepare_scene": create_distance_setter(400)},
    ),
    "enemies_near": (
        {},
        {"prepare_scene": lambda harness: harness.spawn_enemies(np.full(12, -150), health=1e9)},
    ),
    "elites": ({}, {"prepare_scene": lambda harness: harness.spawn_enemies(900, kind="knight")}),
    "speed": ({}, {"y": 0.4}),
    "since_hurt": ({"prepare_scene": create_hero_setter(last_hit_tick=200)}, {}),
}


@parametrize_cards("logic")
def test_logic_card_runs_groups_as_recorded(card):
    deck_text = (
        f"{card.id} dart bundle_2 dart dart dart"
        if card.runs != "all"
        else f"damage_plus {card.id}" + " dart" * (card.groups + 1)
    )
    condition = card.only_if
    full_volley_size = card.groups * card.repeat + 1
    if card.runs == "in_turn":
        assert collect_volley_sizes(deck_text)[:3] == [card.repeat + 1, 2 * card.repeat + 1, card.repeat + 1]
    elif condition is None:
        assert collect_volley_sizes(deck_text)[: card.every] == [1] * (card.every - 1) + [full_volley_size]
        assert [shot.damage > 10 for shot in cast_deck_text(deck_text, cast_count=card.every)[-1].shots] == [
            True
        ] * (full_volley_size - 1) + [False]
    elif condition.sensor == "chance":
        assert set(collect_volley_sizes(deck_text)) == {1, full_volley_size}
    else:
        true_setup, false_setup = SENSOR_SETUPS[condition.sensor][:: 1 if condition.test == "lt" else -1]
        has_else_branch = card.runs == "either"
        assert set(collect_volley_sizes(deck_text, **true_setup)) == {
            card.repeat + 1 if has_else_branch else full_volley_size
        }
        assert set(collect_volley_sizes(deck_text, **false_setup)) == {
            2 * card.repeat + 1 if has_else_branch else 1
        }


@parametrize_cards("register")
def test_register_card_controls_program_flow(card):
    deck_text, expected = {
        "set": ("set:r1:enemies_near jump_if:r1:eq:1:a dart label:a dart", [1, 1, 1]),
        "add": ("add:r1:1 jump_if:r1:gt:2:a dart label:a dart", [2, 2, 1]),
        "jump": ("dart jump:a dart dart label:a dart", [2, 2, 2]),
        "jump_if": ("jump_if:r1:lt:hp_percent:a dart label:a dart jump_if:r1:gt:0:b dart label:b", [2, 2, 2]),
        "label": ("loop_3 label:a dart", [1, 1, 1]),
    }[card.op]
    assert collect_volley_sizes(deck_text)[:3] == expected


def test_new_card_needs_only_json(tmp_path):
    radish = {
        "id": "radish",
        "kind": "action",
        "sprite": "card_pebble",
        "element": "fire",
        "shot_sprite": "shot_seed",
        "statuses": ["poison"],
        "shot": {"damage": 7, "count": 2, "pierce": 1},
    }
    name = 'msgid "SPELL_RADISH_NAME"\nmsgstr "Radish"\n'
    harness = BattleHarness(
        load_catalog([write_mod(tmp_path, {"cards/radish.json": [radish], "locale/en.po": name})])
    )
    harness.equip_wand("radish water_jet - radish")
    harness.spawn_enemies([200, 240], kind="dummy")
    assert harness.run_ticks(30).get_hit_damages(card="radish")[:4] == [7] * 4
    assert harness.get_hit_damages(card="steam_burst")

"""Tests the move table with tick accuracy. The tick of a press is tick 1."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.content.records.moves import MOVE_IDS
from game.content.records.perks import WeaponOverride
from game.core.random import RandomStream
from game.core.terrain import CELL_SIZE
from game.sim.hero.defence import is_clear_of_ground
from game.sim.hero.timed_effects import apply_effect
from game.sim.state.battle import Loadout, create_battle
from game.sim.state.hero import ActiveEffect, get_stance, has_window
from game.sim.state.pools import AttackState
from tests.support import TEST_CATALOG, BattleHarness

YARD_ARENA = TEST_CATALOG.arenas["yard"]


def get_hero_stance(harness):
    return get_stance(harness.hero, TEST_CATALOG)


def count_stance_ticks(harness, stances, **input_fields):
    """Run while the hero is in one of `stances`; return the tick count, including the last tick run."""
    tick_count = 0
    while get_hero_stance(harness) in stances.split():
        tick_count += 1
        harness.run_ticks(**input_fields)
    return tick_count


def get_started_clips(harness):
    return harness.get_cue_subjects("clip_began")


def test_dash_is_invulnerable_for_11_ticks_and_counts_as_dodge(harness):
    harness.spawn_enemies(80)
    assert count_stance_ticks(harness.press_move("dash", x=1), "dashing") == 11
    assert harness.hero.x - harness.CENTRE_PX == pytest.approx(165)
    assert (harness.events.hero_damage, harness.events.count_cues("dodge")) == (0, 1)


def test_dash_cooldown_is_24_ticks_and_recharge_is_90(harness):
    start_ticks = [
        harness.battle.tick
        for _ in range(200)
        if harness.press_move("dash").hero.clip_playback and not harness.hero.clip_playback.age_ticks
    ]
    assert start_ticks == [1, 36, 91, 181]


def test_air_dash_is_once_per_jump_and_keeps_height(harness):
    height = harness.press_move("jump").run_ticks(9).hero.height
    assert harness.press_move("dash").run_ticks(10).hero.height == height
    harness.hero.cooldown_end_ticks.clear()
    assert (harness.press_move("dash").run_ticks(6).hero.is_airborne, get_started_clips(harness)) == (
        True,
        ["dash"],
    )
    assert harness.events.abilities[-1] == ("dash", "conditions_unmet")


def test_jump_lasts_36_ticks_with_24_tick_cooldown(harness):
    airborne_timeline = "".join(
        "^" if harness.press_move("jump").hero.is_airborne else "_" for _ in range(70)
    )
    assert airborne_timeline == "^" * 36 + "_" * 25 + "^" * 9
    assert airborne_timeline.count("_") - 1 == 24, "the landing tick is not part of the cooldown"


@pytest.mark.parametrize(
    ("threat", "is_avoided"),
    [("walker", True), ("shockwave", True), ("puddle", True), ("flyer", False), ("shot", False)],
)
def test_jump_avoids_only_ground_threats(harness, threat, is_avoided):
    harness.press_move("jump").run_ticks(3)
    quake, lava = (
        TEST_CATALOG.attack_columns.records.index(attack)
        for attack in TEST_CATALOG.enemies["magma_golem"].attacks
    )
    position = {"x": harness.CENTRE_PX + 20, "y": harness.CENTRE_PX}
    {
        "walker": lambda: harness.spawn_enemies(5),
        "shockwave": lambda: harness.battle.shockwaves.add(1, attack=quake, **position),
        "puddle": lambda: harness.battle.puddles.add(1, attack=lava, **position, expiry_tick=99),
        "flyer": lambda: harness.spawn_enemies(5, kind="bat_fast"),
        "shot": harness.spawn_hostile_shot,
    }[threat]()
    assert (harness.run_ticks(20).events.hero_damage == 0) == is_avoided
    assert harness.run_ticks(20).events.hero_damage or threat == "shockwave"


def test_wall_slide_slows_fall_and_kick_locks_input_9_ticks():
    yard_harness = BattleHarness(arena_or_size=YARD_ARENA).run_ticks(70, x=1)
    count_stance_ticks(yard_harness.press_move("jump", x=1), "jumping", x=1)
    assert (get_hero_stance(yard_harness.run_ticks(8, x=1)), yard_harness.hero.height_delta) == (
        "wall_sliding",
        -1,
    )

    yard_harness.press_move("jump", x=1)
    assert (
        yard_harness.hero.height_delta,
        yard_harness.hero.step_x < 0,
        yard_harness.events.count_cues("wall_kicked"),
    ) == (8, True, 1)
    assert [yard_harness.run_ticks(y=1).hero.step_y != 0 for _ in range(9)] == [False] * 8 + [True]


def test_swimming_slows_hero_and_removes_burning():
    yard_harness = BattleHarness(arena_or_size=YARD_ARENA)
    apply_effect(
        yard_harness.battle, yard_harness.battle.player, yard_harness.create_context(), "burning", "test"
    )
    yard_harness.hero.y += 300
    assert (get_hero_stance(yard_harness.run_ticks(2, y=1)), yard_harness.hero.step_y) == (
        "swimming",
        pytest.approx(2),
    )
    apply_effect(
        yard_harness.battle, yard_harness.battle.player, yard_harness.create_context(), "burning", "test"
    )
    assert [active_effect.effect for active_effect in yard_harness.hero.effects] == ["soaked"]


def test_melee_combo_has_three_ground_hits_and_two_air_hits():
    ground_harness, air_harness = BattleHarness(), BattleHarness().press_move("jump")
    ground_harness.spawn_enemies(70)
    for _ in range(46):
        ground_harness.press_move("melee")
    for _ in range(34):
        air_harness.press_move("melee")
    assert (get_started_clips(ground_harness), get_started_clips(air_harness)) == (
        ["slash_1", "slash_2", "slash_3"],
        ["air_1", "air_2"],
    )
    assert ground_harness.get_hit_damages() == pytest.approx([9, 9 * 1.25, 9 * 1.8 * 1.25])


@pytest.mark.parametrize(("age", "is_cancelled"), [(10, False), (11, True), (15, True), (16, False)])
def test_swing_is_cancellable_from_60_to_90_percent(harness, age, is_cancelled):
    assert TEST_CATALOG.clips["slash_1"].duration_ticks == 18
    assert (
        get_hero_stance(harness.press_move("melee").run_ticks(age - 1).press_move("dash")) == "dashing"
    ) == is_cancelled


@pytest.mark.parametrize(("early_ticks", "is_buffered"), [(0, True), (6, True), (7, False)])
def test_press_is_buffered_up_to_6_ticks(harness, early_ticks, is_buffered):
    harness.press_move("melee").run_ticks(10 - early_ticks).press_move("dash").run_ticks(early_ticks)
    assert (get_hero_stance(harness) == "dashing") == is_buffered


@pytest.mark.parametrize("move", [move for move in MOVE_IDS if move != "heavy"])
def test_press_applies_next_tick_unless_move_is_locked(move):
    for moves in (MOVE_IDS, ()):
        harness = BattleHarness()
        harness.hero.health, harness.hero.soul, harness.hero.moves = 50, 100, moves
        assert ((get_hero_stance(harness.press_move(move)), harness.hero.form) != ("idle", 0)) == bool(moves)


@pytest.mark.parametrize(("pause_ticks", "expected_clip"), [(15, "slash_2"), (16, "slash_1")])
def test_ground_combo_continues_after_short_pause(harness, pause_ticks, expected_clip):
    assert get_started_clips(harness.press_move("melee").run_ticks(17 + pause_ticks).press_move("melee")) == [
        "slash_1",
        expected_clip,
    ]


def test_swing_keeps_weapon_after_form_change():
    def measure_remaining_health(**input_fields):
        harness = BattleHarness()
        harness.spawn_enemies(70, health=1000)
        return harness.press_move("melee").run_ticks(**input_fields).run_ticks(20).enemies.health[0]

    assert measure_remaining_health(form=1) == measure_remaining_health() < 1000


def test_stun_prevents_uppercut_after_held_swing(harness):
    harness.press_move("melee", is_melee_held=True).run_ticks(15, is_melee_held=True)
    harness.hero.effects.append(ActiveEffect("stunned", ["test"], 999, 999))
    assert get_started_clips(harness.run_ticks(10, is_melee_held=True)) == ["slash_1"]


def test_held_ground_melee_launches_enemy(harness):
    harness.spawn_enemies(90)
    harness.press_move("melee", is_melee_held=True).run_ticks(18 + 9, is_melee_held=True)
    assert (get_started_clips(harness), harness.enemies.attack_state[0]) == (
        ["slash_1", "uppercut"],
        AttackState.LAUNCHED,
    )
    assert (
        harness.run_ticks(47).enemies.attack_state[0]
        == AttackState.LAUNCHED
        != harness.run_ticks().enemies.attack_state[0]
    )


def test_held_air_melee_breaks_armour_and_bounces(harness):
    harness.spawn_enemies(100, kind="knight")
    harness.press_move("jump").press_move("melee", is_melee_held=True)
    assert count_stance_ticks(harness, "attacking", is_melee_held=True) == 16 + 9
    count_stance_ticks(harness, "diving")
    assert (get_started_clips(harness), harness.enemies.armour[0]) == (["air_1", "slam"], 0)
    assert harness.run_ticks(20).hero.height > 60


@pytest.mark.parametrize(
    ("tick", "outcome"),
    [
        (3, "hurt"),
        (4, "perfect"),
        (6, "perfect"),
        (7, "parried"),
        (20, "parried"),
        (21, "hurt"),
        (26, "hurt"),
    ],
)
def test_parry_has_3_startup_17_active_and_6_recovery_ticks(harness, tick, outcome):
    harness.hero.shield, harness.hero.shield_recharge_tick = 20, 999
    harness.press_move("parry").run_ticks(tick - 2).spawn_hostile_shot()
    assert get_hero_stance(harness) == "parrying"
    expected = {"hurt": (13, 0), "parried": (20 + 18, 33), "perfect": (20 + 18, 33 + 50)}
    assert (harness.run_ticks().hero.shield, harness.hero.soul) == expected[outcome]


def test_parry_cooldown_is_18_ticks(harness):
    assert count_stance_ticks(harness.press_move("parry"), "parrying") == 26
    assert count_stance_ticks(harness, "idle", presses=("parry",)) == 18


def test_parried_shot_reflects_with_more_speed_and_damage(harness):
    harness.spawn_enemies(300, kind="mushroom_spitter", health=1000)
    while (
        not harness.run_ticks().battle.hostile_shots
        or harness.battle.hostile_shots.x[0] > harness.CENTRE_PX + 80
    ):
        pass
    harness.press_move("parry").run_ticks(12)
    assert (harness.shots.speed[0] * 60, harness.shots.vx[0] > 0) == (pytest.approx(210 * 1.2), True)
    assert (harness.run_ticks(90).get_hit_damages(), harness.events.hero_damage) == ([9 * 2], 0)


def run_until_before_strike(harness, kind, ticks_before):
    harness.spawn_enemies(60, kind=kind, health=1e6)
    harness.enemies.speed, harness.enemies.inverse_mass = 0, 0
    while harness.run_ticks().enemies.attack_state[0] != AttackState.WINDING_UP:
        pass
    return harness.run_ticks(harness.enemies.state_end_tick[0] - harness.battle.tick - ticks_before)


def test_parry_staggers_48_ticks_and_triples_damage_for_30(harness):
    run_until_before_strike(harness, "mole_brute", 5).press_move("parry").run_ticks(4)
    assert (harness.enemies.attack_state[0], harness.enemies.state_end_tick[0] - harness.battle.tick) == (
        AttackState.STAGGERED,
        48,
    )
    assert harness.press_move("melee").run_ticks(28).get_hit_damages() == [27]
    assert (
        harness.battle.player.stats["counter_damage"],
        harness.run_ticks().battle.player.stats["counter_damage"],
    ) == (3, 1)


@pytest.mark.parametrize(("kind", "ticks_before"), [("mole_brute", 10), ("puffball", 5)])
def test_parry_fails_on_perfect_only_and_unparryable_attacks(harness, kind, ticks_before):
    assert (
        run_until_before_strike(harness, kind, ticks_before)
        .press_move("parry")
        .run_ticks(12)
        .events.hero_damage
        > 0
    )


def test_swing_clashing_with_charge_cancels_both(harness):
    harness.spawn_enemies(250, kind="beetle_charger")
    while (
        harness.run_ticks().enemies.attack_state[0] != AttackState.STRIKING
        or harness.get_enemy_position(1)[0] > 170
    ):
        pass
    harness.press_move("melee").run_ticks(7)
    assert (
        harness.events.count_cues("clashed"),
        harness.hero.clip_playback,
        harness.enemies.attack_state[0],
    ) == (1, None, AttackState.STAGGERED)
    assert (
        harness.hero.step_x < 0 < harness.enemies.step_x[0],
        harness.get_hit_damages(),
        harness.events.hero_damage,
    ) == (
        True,
        [],
        0,
    )


def test_each_form_has_core_weapon_and_two_skills():
    for index, form in enumerate(TEST_CATALOG.forms):
        harness = BattleHarness()
        for _ in range(3):
            harness.equip_wand("-")
        harness.spawn_enemies(80, health=1e6)
        harness.hero.soul = 100
        harness.run_ticks(form=index).press_move("melee").run_ticks(40).press_move("soul").run_ticks(
            60
        ).press_move("spirit")
        assert harness.battle.player.active_wand == index
        assert get_started_clips(harness) == [
            TEST_CATALOG.weapons[form.weapon].ground[0],
            form.soul,
            form.spirit,
        ]
        assert len(harness.get_hit_damages(card=TEST_CATALOG.weapons[form.weapon].card)) >= 2
    assert harness.press_move("form").hero.form == 0


def test_form_without_core_keeps_last_wand_active(harness):
    harness.equip_wand("dart")
    assert (harness.run_ticks(form=2).hero.form, harness.battle.player.active_wand) == (2, 0)


def test_charm_overrides_form_weapon():
    loadout = Loadout(charms=(WeaponOverride(form="earth", weapon="pan"),))
    assert create_battle(TEST_CATALOG, RandomStream(), loadout, (99, 99)).player.hero.weapons == (
        "blade",
        "pan",
        "scythe",
    )


def test_hits_and_kills_grant_soul_and_spirit_regenerates(harness):
    harness.spawn_enemies(70, health=1, wave_fraction=0.1)
    harness.hero.spirit = 0
    harness.press_move("melee").run_ticks(59)
    assert (harness.hero.soul, harness.hero.spirit) == pytest.approx((4 + 15, 5))


def test_ability_emits_outcome_events(harness):
    harness.press_move("soul").run_ticks(9).press_move("spring").run_ticks(9).press_move("spirit").run_ticks(
        30
    ).press_move("spirit").run_ticks(400)
    assert harness.events.abilities == [
        ("tempest", "insufficient_resource"),
        ("spring", "conditions_unmet"),
        ("tailwind", "activated"),
        ("tailwind", "cooldown_started"),
        ("tailwind", "on_cooldown"),
        ("tailwind", "cooldown_finished"),
    ]


def test_spring_heals_after_cast_and_kills_refill_charges(harness):
    harness.hero.health = 1
    assert (harness.press_move("spring").run_ticks(20).hero.health, harness.run_ticks().hero.health) == (
        1,
        21,
    )
    assert harness.run_ticks(600, presses=("spring",)).hero.health == 61
    harness.spawn_enemies(900, wave_fraction=1)
    harness.enemies.health = 0
    assert harness.run_ticks(30, presses=("spring",)).hero.health == 81


@pytest.mark.parametrize(("shield", "delay_ticks"), [(60, 150), (5, 180)])
def test_shield_absorbs_first_and_recharges_after_delay(harness, shield, delay_ticks):
    harness.hero.shield, harness.hero.shield_recharge_tick = shield, 5
    harness.spawn_hostile_shot()
    remaining_shield = max(shield - 7, 0)
    assert (harness.run_ticks().hero.shield, harness.hero.health) == (
        remaining_shield,
        100 - max(7 - shield, 0),
    )
    assert (harness.run_ticks(delay_ticks).hero.shield, harness.run_ticks(12).hero.shield) == (
        remaining_shield,
        pytest.approx(remaining_shield + 4),
    )


@pytest.mark.parametrize(("form", "is_staggered"), [(0, True), (1, False)])
def test_poise_prevents_stagger_and_knockback_but_not_damage(harness, form, is_staggered):
    harness.press_move("melee", form=form).spawn_hostile_shot()
    harness.run_ticks()
    assert (get_hero_stance(harness) == "hurt", harness.hero.drift_x != 0, harness.events.hero_damage) == (
        is_staggered,
        is_staggered,
        7,
    )


@pytest.mark.parametrize(("kind", "is_staggered"), [("walker", True), ("snail_armoured", False)])
def test_light_swing_staggers_only_enemies_without_poise(harness, kind, is_staggered):
    harness.spawn_enemies(90, kind=kind)
    harness.press_move("melee").run_ticks(6)
    assert (harness.enemies.attack_state[0] == AttackState.STAGGERED, len(harness.get_hit_damages())) == (
        is_staggered,
        1,
    )


def test_effect_ticks_stacks_by_source_and_expires(harness):
    for source in ("lava", "lava", "torch", "sun"):
        apply_effect(harness.battle, harness.battle.player, harness.create_context(), "burning", source)
    assert harness.run_ticks(200).events.hero_damage == pytest.approx(6 * 2 * 1.5)
    assert (harness.hero.effects, harness.get_cue_subjects("effect_expired")) == ([], ["burning"])


def test_stun_blocks_all_moves_except_stun_breaking_skill(harness):
    apply_effect(harness.battle, harness.battle.player, harness.create_context(), "stunned", "test")
    harness.run_ticks(8, x=1, presses=("dash", "jump", "melee", "parry"), form=1)
    assert (get_hero_stance(harness), harness.hero.x) == ("idle", harness.CENTRE_PX)
    harness.hero.input_buffer.clear()
    assert [
        active_effect.effect for active_effect in harness.press_move("spirit").run_ticks(7).hero.effects
    ] == ["bulwark"]


ATTACK_INPUTS = {
    "slash": lambda harness: harness.press_move("melee"),
    "air": lambda harness: harness.press_move("jump").press_move("melee"),
    "hammer": lambda harness: harness.press_move("melee", form=1),
    "slam": lambda harness: (
        harness.press_move("jump").press_move("melee", is_melee_held=True).run_ticks(17, is_melee_held=True)
    ),
    "wither": lambda harness: harness.press_move("spirit", form=2),
}


@pytest.mark.parametrize(
    ("prop", "breaking_attacks"),
    [
        ("clay_pot", "slash air hammer slam wither"),
        ("crate", "slash air hammer slam"),
        ("dry_bramble", "slash"),
        ("ice_block", "hammer"),
        ("cracked_boulder", "slam"),
        ("soul_lantern", "wither"),
    ],
)
def test_prop_breaks_only_from_listed_attacks(prop, breaking_attacks):
    for name, perform_attack in ATTACK_INPUTS.items():
        harness = BattleHarness()
        harness.battle.props.add(
            1, kind=TEST_CATALOG.props.index(prop), x=harness.CENTRE_PX + 70, y=harness.CENTRE_PX
        )
        perform_attack(harness).run_ticks(40)
        if name in breaking_attacks.split():
            assert (len(harness.battle.props), harness.get_cue_subjects("effect_applied")) == (
                0,
                [TEST_CATALOG.props[prop].gives],
            )
        else:
            assert harness.get_cue_subjects("prop_refused")[0] == prop


INPUTS = st.fixed_dictionaries(
    {
        "x": st.sampled_from([-1, 0, 1, 1]),
        "y": st.sampled_from([-1, 0, 0, 1]),
        "presses": st.lists(st.sampled_from(MOVE_IDS), max_size=4).map(tuple),
        "is_melee_held": st.booleans(),
    }
)


@settings(max_examples=40)
@given(st.lists(st.tuples(INPUTS, st.integers(1, 30)), min_size=12, max_size=24))
def test_no_input_causes_wall_overlap_or_endless_invulnerability(input_sequence):
    yard_harness = BattleHarness(arena_or_size=YARD_ARENA, max_health=1e6, spirit_recharge=100)
    yard_harness.hero.x += 200
    yard_harness.spawn_enemies([190, 150], [60, -60], health=1e9)
    invulnerable_ticks = 0
    for input_fields, tick_count in input_sequence:
        for _ in range(tick_count):
            hero = yard_harness.run_ticks(**input_fields).hero
            assert YARD_ARENA.terrain.sample_point(hero.x, hero.y)[1] > 16 - CELL_SIZE
            is_invulnerable = is_clear_of_ground(hero, TEST_CATALOG) or has_window(
                hero, TEST_CATALOG, "invulnerable"
            )
            invulnerable_ticks = (invulnerable_ticks + 1) * is_invulnerable
            assert invulnerable_ticks < 300
    yard_harness.enemies.health = 0
    assert get_hero_stance(yard_harness.run_ticks(200)) in ("idle", "swimming")
    before = np.array([hero.x, hero.y])
    assert any(
        (before != (yard_harness.run_ticks(2, x=direction).hero.x, hero.y)).any() for direction in (-1, 1)
    )


def test_slam_bounces_on_crowd_are_limited():
    harness = BattleHarness(max_health=1e6)
    harness.spawn_enemies(*np.mgrid[-300:301:60, -300:301:60].reshape(2, -1), health=1e9)
    harness.press_move("jump")
    while not harness.events.hero_damage or harness.battle.tick < 3:
        harness.hero.invulnerable_end_tick = 3
        presses = (
            ("jump",)
            if not harness.hero.is_airborne
            else ("melee",)
            if not harness.hero.clip_playback
            else ()
        )
        harness.run_ticks(presses=presses, is_melee_held=True)
        assert harness.battle.tick < 300
    assert get_started_clips(harness).count("slam") == 3

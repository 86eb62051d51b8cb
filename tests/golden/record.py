"""Records the golden replays on the frozen `catalog.json`: `python -m tests.golden.record`.

Run it only in a commit that changes the rules on purpose and raises `RULES_VERSION`. The scenarios may read
the state to choose their commands, since a replay stores only the commands.
"""

import json
import sys
from dataclasses import replace
from math import hypot
from pathlib import Path
from random import Random

import numpy as np

from game.campaign import commands
from game.campaign.builds.codes import encode_build
from game.campaign.commands import SlotAddress
from game.campaign.game import Game, RunConfig
from game.campaign.rules_version import RULES_VERSION
from game.campaign.state import BATTLE_PHASES
from game.content.loading.embedded import import_catalog
from game.content.loading.loader import load_catalog
from game.content.records.builds import Build, WandDefinition
from game.lab.replay.recording import ReplayRecorder
from game.lab.replay.replay_file import open_replay_file
from game.sim.state.pools import AttackState
from game.sim.state.tick_context import TickInput

GOLDEN_DIRECTORY = Path(__file__).parent
CHECKPOINT_INTERVAL_TICKS = 15
MAX_PHASE_TICKS = 1200

SHOT_DECKS = (
    "spark_bolt on_hit seed_fan damage_double stone_shot on_kill hornet burrs on_expire fireball",
    "hex_bolt on_timer thorn_ring crit_up frost_needle on_crit pebble bouncing_pea on_bounce ice_shard",
    "potato_mine on_near ember_spray venom_spit on_ailing pebble giant_slayer prism on_elite pebble",
    "sickle gust leaf_guard leech_seed scythe",
    "chain_lightning on_bounce pebble - drill sunbeam on_hit pebble - focus_lens explosive twin pebble",
    "bundle_3 spiral pebble rocket pebble snowball homing serpentine pebble backfire anchor bounce pebble",
    "bundle_3 rain_cloud pebble frostbite pebble - electrify pebble petrify pebble frost_nova",
    "bundle_2 tar_pit ignite pebble - eclipse envenom pierce opportunist pebble sinkhole",
    "pea_turret hedgehog guard_bee blood_pact hair_trigger pebble@3",
    "water_jet spark_bolt pebble fireball water_jet hornet guard_bee",
    "bounce pebble on_near pebble yo_yo blink pebble on_expire meteor executioner satellite pebble nuke",
    "halo bounce focus_lens pebble scorch bounce sunbeam on_expire pebble sunbeam on_timer pebble",
)
LOGIC_WANDS = (
    ("lab_linear", "loop_2 pebble every_3rd seed_fan alternate pebble hex_bolt coin_flip pebble"),
    ("lab_linear", "if_hp_low pebble if_hurt pebble if_crowded pebble if_close_else pebble seed_fan"),
    ("lab_linear", "if_elite pebble if_still pebble if_far damage_plus@2 pebble on_hit pebble loop_2"),
    ("almanac", "label pebble add jump_if set:r2:enemies_near jump:b seed_fan label:b add:r3:r2 pebble set"),
    ("almanac", "label:a hex_bolt label:a jump_if:r1:gt:chance:z jump:a"),
    ("greenhouse", "fireball pebble - pebble twin seed_fan - water_jet pebble pierce damage_plus - twin"),
    ("taproot", "damage_plus pebble on_hit water_jet twin seed_fan pierce hex_bolt"),
    ("twin_stem", "pebble ignite pebble - venom_spit on_hit"),
    ("tumbleweed", "pebble burrs twin seed_fan hex_bolt"),
    ("perennial", "nuke"),
    ("pine_cone", "pebble seed_fan - - - stone_shot"),
    ("taproot", "- pebble pebble if_far set seed_fan"),
)
REACTION_PASSIVES = (
    *("thorn_vest", "nettle", "popcorn", "bat_wing", "lightning_rod", "flint", "rain_barrel", "slingshot"),
    *("dew_drop", "honey_jar", "deck_chair", "hand_mirror", "lucky_feather", "leech", "iron_pot", "magnet"),
)
CONSUMABLES = ("beet_tonic", "melon_bomb", "espresso", "pollen_puff", "bark_brew", "seed_packet")
ATTACKERS = (
    *("beetle_charger", "mushroom_spitter", "wasp", "toad", "spider_nest", "puffball", "crystal_crab"),
    *("lantern_moth", "acorn_mortar", "wisp", "ghost_onion", "snail_armoured"),
)
RANDOM_MOVES = ("dash", "parry", "parry", "jump", "melee", "melee", "soul", "spirit", "spring", "form")


class ScenarioRecorder:
    """Issues commands to a recorded run. A rejected command raises `CommandRejectedError`."""

    def __init__(self, catalog, setup):
        self.game = Game.start(catalog, setup)
        self.run, self.rng = self.game.run, Random(setup.seed)
        self.recorder = ReplayRecorder(self.game, CHECKPOINT_INTERVAL_TICKS)

    def apply(self, *command_list):
        for command in command_list:
            self.recorder.apply(command)

    def set_wand(self, index, cards, core="lab_linear"):
        self.apply(commands.SetWand(index, core, tuple(cards.split())))

    def set_stats(self, **stats):
        self.apply(*(commands.SetStat(stat, float(value)) for stat, value in stats.items()))

    def add_passives(self, *passive_ids):
        self.apply(*(commands.SetPerk("passive", passive_id, 1) for passive_id in passive_ids))

    def spawn_enemies(self, **counts):
        self.apply(*(commands.SpawnEnemy(enemy_id, count) for enemy_id, count in counts.items()))

    def start_wave(self, wave):
        self.apply(commands.GoToWave(wave), commands.StartWave())

    def advance_ticks(self, tick_count, tick_input=None):
        """Advance up to `tick_count` ticks, stopping if the battle ends.

        `tick_input.presses` apply to the first tick only.
        """
        tick_input = tick_input or TickInput()
        for _ in range(tick_count):
            if self.run.phase in BATTLE_PHASES:
                self.apply(tick_input)
                tick_input = replace(tick_input, presses=())

    def advance_randomly(self, tick_count, moves=()):
        """Change the direction, and press one of `moves`, every 10 ticks."""
        for _ in range(tick_count // 10):
            x, y, aim_x, aim_y = (self.rng.randint(-4, 4) / 4 for _ in range(4))
            tick_input = TickInput(
                x,
                y,
                aim=(200 * aim_x, 200 * aim_y) if self.rng.random() < 0.2 else None,
                presses=(self.rng.choice(moves),) if moves else (),
            )
            self.advance_ticks(10, tick_input)

    def move_to(self, x, y, max_ticks=120, tolerance=30):
        hero = self.run.battle.player.hero
        for _ in range(max_ticks // 4):
            if (distance := hypot(dx := x - hero.x, dy := y - hero.y)) > tolerance:
                self.advance_ticks(4, TickInput(round(dx / distance, 2), round(dy / distance, 2)))

    def move_to_nearest(self, pool, **options):
        hero = self.run.battle.player.hero
        positions = zip(pool.x.tolist(), pool.y.tolist(), strict=True)
        if target := min(positions, key=lambda p: hypot(p[0] - hero.x, p[1] - hero.y), default=None):
            self.move_to(*target, **options)

    def move_to_tile(self, column, row, **options):
        battle = self.run.battle
        tile_size = battle.width / len(self.game.catalog.arenas[battle.arena].map[0])
        self.move_to((column + 0.5) * tile_size, (row + 0.5) * tile_size, **options)

    def press_move(self, move, tick_count, **input_fields):
        self.advance_ticks(tick_count, TickInput(presses=(move,), **input_fields))

    def finish_battle(self, expected_phase):
        self.advance_ticks(MAX_PHASE_TICKS)
        assert self.run.phase == expected_phase, f"phase is {self.run.phase}, expected {expected_phase}"

    def pick_upgrades(self):
        while self.run.phase == "upgrade":
            self.apply(commands.PickUpgrade(self.rng.randrange(len(self.run.upgrade_choices))))


def play_enemies(scenario):
    """Exercise every attack and affix: the hero first takes the hits, then parries and dodges."""
    scenario.set_wand(0, "")
    scenario.set_stats(max_health=5000, enemy_cooldown=0.3, enemy_health=3, armour=3, regeneration=2)
    scenario.add_passives(*REACTION_PASSIVES)
    scenario.start_wave(4)
    scenario.spawn_enemies(**dict.fromkeys(ATTACKERS, 2))
    scenario.advance_ticks(280)
    scenario.advance_randomly(240, ("parry", "parry", "dash", "jump"))
    scenario.spawn_enemies(beetle_charger=10)
    scenario.advance_randomly(100, ("melee", "melee", "spirit"))
    scenario.set_wand(0, "leaf_guard gust ignite petrify frost_needle")
    scenario.advance_randomly(150, RANDOM_MOVES)
    scenario.apply(commands.ClearStatuses("frost_needle"), commands.ClearStatuses(), commands.KillAll())
    scenario.advance_ticks(90)


def play_moves(scenario):
    """Exercise combos, skills, props, walls and water."""
    scenario.set_wand(0, "")
    scenario.set_stats(max_health=2000, enemy_health=6, move_speed=500, soul_gain=10, spirit_recharge=100)
    scenario.start_wave(3)
    scenario.spawn_enemies(snail_armoured=3, crystal_crab=2, beetle_charger=4, wasp=3)
    scenario.advance_ticks(50)
    for form in range(3):
        scenario.move_to_nearest(scenario.run.battle.enemies, max_ticks=20, tolerance=80)
        for _ in range(3):
            scenario.press_move("melee", 22, form=form)
        scenario.press_move("soul", 48)
        scenario.press_move("spirit", 22)
        scenario.move_to_nearest(scenario.run.battle.props, max_ticks=60, tolerance=60)
        scenario.press_move("melee", 50, is_melee_held=True)
    for _ in range(2):
        scenario.move_to_nearest(scenario.run.battle.enemies, max_ticks=20, tolerance=50)
        scenario.press_move("jump", 3, form=0)
        scenario.press_move("melee", 70, is_melee_held=True)
    scenario.press_move("jump", 2)
    for move in ("melee", "melee", "melee", "dash", "dash", "dash"):
        scenario.press_move(move, 11, x=1.0)
    scenario.apply(commands.SetHealth(0.5))
    scenario.press_move("spring", 40)
    scenario.move_to_tile(11, 16)
    scenario.set_wand(0, "bounce sunbeam bouncing_pea")
    scenario.set_wand(1, "pebble")
    scenario.move_to_tile(7, 7)
    for _ in range(4):
        scenario.press_move("jump", 20, x=-0.5, y=-1.0)
    scenario.add_passives("whip_charm")
    scenario.spawn_enemies(grub=10)
    scenario.press_move("melee", 20, form=0)
    scenario.advance_randomly(100, RANDOM_MOVES)


def play_clashes(scenario):
    """Exercise melee attacks and parries timed against charges."""
    scenario.set_wand(0, "")
    scenario.set_stats(max_health=2000, enemy_health=20, enemy_cooldown=0.2)
    scenario.start_wave(3)
    scenario.spawn_enemies(beetle_charger=5)
    hero, enemies = scenario.run.battle.player.hero, scenario.run.battle.enemies
    for tick in range(330):
        is_near = np.hypot(enemies.x - hero.x, enemies.y - hero.y) < 130
        is_threatened = (is_near & (enemies.attack_state == AttackState.STRIKING)).any()
        scenario.advance_ticks(
            1, TickInput(presses=("melee" if tick < 200 else "parry",) if is_threatened else ())
        )


def play_shots(scenario):
    """Exercise every shot feature, trigger, status, catalyst, logic card and core topology."""
    scenario.set_stats(max_health=3000, cpu_limit=25, enemy_health=5, spare_wand_rate=1)
    scenario.start_wave(3)
    scenario.spawn_enemies(mole_brute=1, crystal_crab=2, wasp=3, snail_armoured=3, tin_ant=15)
    scenario.advance_ticks(30)
    for index, cards in enumerate(SHOT_DECKS):
        scenario.set_wand(index % 3, cards)
        scenario.spawn_enemies(grub=6, aphid=4)
        scenario.advance_randomly(40)
    # A new section stores the battle, which the playback must restore with its shots in flight.
    scenario.recorder.switch_game(scenario.game)
    scenario.apply(commands.SetHealth(0.25))
    scenario.add_passives("weathervane")
    scenario.spawn_enemies(thistle_knight=1, dummy=2)
    for index, (core, cards) in enumerate(LOGIC_WANDS):
        scenario.set_wand(index % 3, cards, core)
        scenario.spawn_enemies(grub=4)
        scenario.advance_randomly(20, ("form",))
        scenario.advance_ticks(5)


def play_merging(scenario):
    """Exercise shots, zones, minions and enemies above their count limits."""
    scenario.apply(commands.SetGodMode(True))
    scenario.set_stats(cpu_limit=25, enemy_health=12, spare_wand_rate=1)
    scenario.set_wand(0, "")
    scenario.start_wave(3)
    scenario.spawn_enemies(aphid=110, crystal_crab=4, spider_nest=2, dummy=2, pumpkin=6)
    scenario.advance_ticks(60)
    # Each casts 144 shots, which is below the shot ceiling and enough for their blasts to merge.
    for cards in ("snowball frost_nova", "blink explosive pebble"):
        scenario.set_wand(0, f"loop_3 halo scatter twin {cards}")
        scenario.advance_ticks(10)
    scenario.set_stats(attack_speed=4)
    scenario.add_passives("crow", "compass", "flint", "popcorn")
    scenario.set_wand(0, "halo pierce seed_fan on_hit scatter ignite pebble on_kill twin explosive pebble")
    scenario.set_wand(1, "scatter rain_cloud twin scorch pebble twin pea_turret twin guard_bee hedgehog")
    scenario.set_wand(2, "loop_2 halo twin prism on_hit scatter bounce chain_lightning")
    scenario.spawn_enemies(aphid=60)
    scenario.advance_randomly(120)
    scenario.set_wand(0, "loop_3 halo scatter snowball frost_nova loop_3 halo scatter explosive pebble")
    scenario.set_wand(1, "loop_3 halo scatter frost_nova")
    # Each damage value interns new specs, until the table is large enough to be compacted.
    for damage in range(2, 10):
        scenario.set_stats(damage=damage)
        scenario.advance_ticks(15)
    scenario.apply(commands.SetGodMode(False))
    scenario.set_wand(0, "loop_3 loop_3 loop_3 loop_3 loop_3 loop_3 pebble")
    scenario.set_stats(cpu_limit=1, max_health=500)
    scenario.advance_ticks(30)


def play_pickups(scenario):
    """Exercise pickup merging and the reward for killing a boss early."""
    scenario.set_wand(0, "")
    scenario.set_stats(max_health=9000, gold_gain=100, pickup_radius=20)
    scenario.start_wave(40)
    for _ in range(5):
        scenario.advance_ticks(40)
        scenario.apply(commands.KillAll())
    scenario.start_wave(5)
    scenario.advance_ticks(45)
    # Each `KillAll` ends one phase of a boss.
    for _ in range(3):
        scenario.apply(commands.KillAll())
        scenario.advance_ticks(2)
    scenario.finish_battle("cleared")


def play_bosses(scenario):
    """Exercise boss phases inside the ring, the campaign's end and two endless waves."""
    scenario.set_stats(max_health=9000, enemy_cooldown=0.2, enemy_windup=0.4, move_speed=500, soul_gain=10)
    scenario.set_wand(0, "frostbite pebble executioner spark_bolt")
    scenario.start_wave(5)
    scenario.advance_ticks(150, TickInput(1.0, 0.25))
    for _ in range(5):
        scenario.move_to_nearest(scenario.run.battle.enemies, max_ticks=32, tolerance=100)
        scenario.advance_randomly(70, RANDOM_MOVES)
    scenario.finish_battle("cleared")
    scenario.apply(commands.StartEndless())
    for _ in range(2):
        scenario.pick_upgrades()
        scenario.apply(commands.StartWave())
        scenario.advance_randomly(120)
        scenario.apply(commands.EndWave())
        scenario.finish_battle("upgrade")


def play_campaign(scenario):
    """Exercise the shop, upgrades, a death and its shade, consumables and the console."""
    run, apply = scenario.run, scenario.apply
    apply(commands.BuyOffer(0, SlotAddress(0, 0)), commands.StartWave())
    scenario.finish_battle("upgrade")
    scenario.pick_upgrades()
    apply(
        commands.SetGold(900),
        commands.ToggleOfferLock(1),
        commands.RerollOffers(),
        commands.ToggleOfferLock(1),
    )
    apply(
        commands.AddCard(run.offers[0].id, SlotAddress(None, 9)),
        commands.BuyDuplicate(0, SlotAddress(None, 9)),
    )
    apply(*(commands.BuyOffer(index) for index in (1, 3, 4, 5)), commands.Undo())
    apply(commands.AddCard("pebble", SlotAddress(None, 8)), commands.AddCard("pebble", SlotAddress(None, 7)))
    apply(
        commands.CombineCards(SlotAddress(None, 7), SlotAddress(None, 8)),
        commands.AddDuplicate("pebble@2", SlotAddress(None, 8)),
    )
    apply(
        commands.MoveCard(SlotAddress(None, 8), SlotAddress(0, 0), should_insert=True),
        commands.MoveCard(SlotAddress(0, 0), SlotAddress(0, 1)),
    )
    apply(
        commands.SellCard(SlotAddress(None, 9)),
        commands.RemoveCard(SlotAddress(0, 2)),
        commands.AddCore("almanac"),
    )
    apply(commands.SetCardParameters(SlotAddress(2, 2), ("r1", "2")), commands.SelectWand(2))
    apply(commands.AddCore("greenhouse", 0), commands.AddCore("seed_tray", 0), commands.RemoveCore(1))
    apply(commands.SetDifficulty("hard"), commands.MarkAssisted())
    scenario.add_passives("seed_bank")
    scenario.set_stats(max_health=1, max_shield=0, enemy_health=20)
    apply(commands.StartWave())
    scenario.spawn_enemies(bat_fast=20)
    scenario.advance_ticks(30, TickInput(1.0))
    scenario.finish_battle("died")
    apply(commands.RetryWave())
    shade = run.shade
    apply(*(commands.SetStat(stat, None) for stat in ("max_health", "max_shield", "enemy_health")))
    apply(commands.SetDifficulty("easy"), commands.StartWave())
    scenario.move_to(shade.x, shade.y)
    scenario.finish_battle("upgrade")
    scenario.pick_upgrades()
    wand = WandDefinition(core="beetroot", cards=("twin", "stone_shot@2", "pierce", "seed_fan"))
    build = Build(hero="granny", wands=(wand,), passives={"honey_jar": 1, "slingshot": 2, "dew_drop": 1})
    apply(
        commands.ApplyBuild(encode_build(build)),
        commands.SetPerk("upgrade", "damage", 9),
        commands.StartWave(),
    )
    apply(commands.SetPerk("upgrade", "crit", 0), *[commands.AddCard("pebble")] * 10)
    scenario.advance_ticks(40)
    for consumable in CONSUMABLES:
        apply(commands.SetHealth(0.5), commands.SetConsumable(consumable))
        scenario.advance_ticks(40, TickInput(0.5, uses_consumable=True))
    apply(commands.KillAll())
    scenario.advance_ticks(30)
    apply(commands.EndWave())
    scenario.finish_battle("upgrade")


SCENARIOS = {
    "enemies": (play_enemies, RunConfig(1, difficulty="hard")),
    "moves": (play_moves, RunConfig(2)),
    "clashes": (play_clashes, RunConfig(8)),
    "shots": (play_shots, RunConfig(3)),
    "merging": (play_merging, RunConfig(4)),
    "pickups": (play_pickups, RunConfig(7)),
    "bosses": (play_bosses, RunConfig(5)),
    "campaign": (play_campaign, RunConfig(6)),
}


def load_frozen_catalog():
    """Load `catalog.json`, taking only cosmetic content and translations from the installed data."""
    return import_catalog(json.loads((GOLDEN_DIRECTORY / "catalog.json").read_bytes()), {}, load_catalog())


def read_rules_versions(path):
    return {section.rules_version for section in open_replay_file(path).sections}


def record_replays(output_directory):
    """Record each replay that is missing or has another rules version. Return the paths of the others."""
    paths = {name: output_directory / f"{name}.replay" for name in SCENARIOS}
    skipped_paths = [p for p in paths.values() if p.exists() and RULES_VERSION in read_rules_versions(p)]
    for name, (play_scenario, setup) in SCENARIOS.items():
        if paths[name] not in skipped_paths:
            scenario = ScenarioRecorder(load_frozen_catalog(), setup)
            play_scenario(scenario)
            paths[name].write_bytes(scenario.recorder.to_bytes())
            print(f"recorded {paths[name].name}: {scenario.run.statistics.elapsed_ticks} ticks")
    return skipped_paths


def main():
    if skipped_paths := record_replays(GOLDEN_DIRECTORY):
        sys.exit(
            f"refused to overwrite {', '.join(path.name for path in skipped_paths)}: the stored rules "
            f"version equals RULES_VERSION ({RULES_VERSION}). Raise it if the rules changed on purpose."
        )


if __name__ == "__main__":
    main()

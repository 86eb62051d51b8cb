"""Shared catalogs, deck helpers and the battle harness."""

import json
from dataclasses import replace
from math import cos, radians, sin
from pathlib import Path

import numpy as np

from game.campaign.game import Game, RunConfig
from game.content.loading.loader import load_catalog
from game.content.records.conditions import DEFAULT_SENSOR_VALUES
from game.content.records.stats import StatChange, compute_stats
from game.content.records.waves import SpawnGroup, Wave
from game.core.paths import DATA_DIRECTORY
from game.core.random import RandomStream
from game.sim.enemies.spawning import spawn_enemies
from game.sim.shots.launching import Muzzles, launch_specs
from game.sim.state.battle import Loadout, create_battle, create_wand
from game.sim.state.enemy_index import EnemySpatialIndex
from game.sim.state.events import Events
from game.sim.state.tick_context import TickContext, TickInput
from game.sim.tick import run_tick
from game.wands.casting import CastContext, WandMemory, cast_program
from game.wands.compiler import compile_deck
from game.wands.deck import parse_deck

GAME_CATALOG = load_catalog()
TEST_CATALOG = load_catalog([Path(__file__).parent / "mod"])
"""The game's content plus test records (`dart`, `post`, ...) that balancing never changes."""
SCHEDULED_WAVE = Wave(
    wave_num=1,
    duration_sec=20,
    spawn_groups=(SpawnGroup(enemy_id="slime_basic", count=20, interval_sec=0.7),),
)
SCHEDULED_CATALOG = replace(GAME_CATALOG, waves=(SCHEDULED_WAVE, *GAME_CATALOG.waves[1:]))
"""The game's content with a first wave that has no horde, so that killing every enemy wins it."""


def build_stat_overrides(**stats):
    """Return an overriding `StatChange` for each of `stats`; `crit` defaults to 0."""
    return tuple(StatChange(stat=stat, override=value) for stat, value in ({"crit": 0} | stats).items())


def parse_test_deck(deck_text, core="lab_linear", catalog=TEST_CATALOG):
    return parse_deck(catalog, core, deck_text.split())


def cast_deck_text(deck_text, core="lab_linear", cast_count=1, sensors=None, catalog=TEST_CATALOG, **stats):
    program, memory = compile_deck(catalog, parse_test_deck(deck_text, core, catalog)), WandMemory()
    caster = CastContext(
        catalog,
        compute_stats(catalog.stats) | {"crit": 0.0} | stats,
        (),
        {**DEFAULT_SENSOR_VALUES, **(sensors or {})},
    )
    return [
        cast_program(caster, program, memory, routine)
        for _ in range(cast_count)
        for routine in range(len(program.routines))
    ]


def format_card_ids(volley, catalog=TEST_CATALOG):
    return " ".join(catalog.cards.records[shot.card].id for shot in volley)


def create_game(seed=1, catalog=GAME_CATALOG, **setup):
    return Game.start(catalog, RunConfig(seed, **setup))


def write_mod(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (directory / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return directory


def write_short_wave_mod(directory, wave_numbers, time_scale):
    """Write a mod that multiplies the times of the horde waves in `wave_numbers` by `time_scale`.

    Each wave keeps its enemy kinds, spawn groups and horde size.
    """
    files = {}
    for wave_number in wave_numbers:
        name = f"waves/wave_{wave_number:02}.json"
        wave = files[name] = json.loads((DATA_DIRECTORY / name).read_bytes())
        horde = wave["horde"]
        horde["intensity"] = [[seconds * time_scale, value] for seconds, value in horde["intensity"]]
        for record in (wave, horde, *horde["mix"], *wave["spawn_groups"]):
            record |= {key: value * time_scale for key, value in record.items() if key.endswith("_sec")}
    return write_mod(directory, files)


class BattleHarness:
    """Drives a battle, by default in an open 4,000 x 4,000 px arena.

    Positions are relative to the hero's start position.
    """

    CENTRE_PX = 2000

    def __init__(self, catalog=TEST_CATALOG, reactions=(), arena_or_size=(4000, 4000), **stats):
        self.catalog = catalog
        loadout = Loadout(
            stat_changes=build_stat_overrides(**stats),
            reactions=[(reaction, "coin") for reaction in reactions],
        )
        self.battle = create_battle(catalog, RandomStream("test"), loadout, arena_or_size)
        self.origin = np.array([self.battle.player.hero.x, self.battle.player.hero.y], np.float32)
        self.hero, self.enemies, self.shots = self.battle.player.hero, self.battle.enemies, self.battle.shots
        self.events = Events()

    def spawn_enemies(self, x, y=0, kind="post", health=None, **column_values):
        """Spawn enemies and return the new id, or a list of ids if `x` is a sequence."""
        is_sequence = np.ndim(x) > 0
        x, y = np.array(np.broadcast_arrays(np.atleast_1d(x), y), np.float32) + self.origin[:, None]
        rows = spawn_enemies(
            self.battle,
            self.catalog,
            np.full(len(x), self.catalog.enemies.index(kind)),
            x,
            y,
            **column_values,
        )
        if health:
            self.enemies.health[rows] = health
        ids = self.enemies.id[rows].tolist()
        return ids if is_sequence else ids[0]

    def fire_deck(self, deck_text, x=0, y=0, degrees=0, copy_count=1, **shot_overrides):
        """Cast `deck_text` once, applying `shot_overrides` to its top-level shots."""
        volley = tuple(
            shot._replace(**shot_overrides)
            for shot in cast_deck_text(deck_text, catalog=self.catalog, **self.battle.player.stats)[0].shots
        )
        first_spec, count = (
            np.full(copy_count, number) for number in self.battle.specs.intern_volley(volley)
        )
        aim_direction = cos(radians(degrees)), sin(radians(degrees))
        muzzle_columns = (
            np.full(copy_count, value, np.float32)
            for value in (*(self.origin + np.array([x, y])), *aim_direction, 1, 0, 300)
        )
        launch_specs(self.battle, first_spec, count, Muzzles(*muzzle_columns), 0)

    def spawn_hostile_shot(self, x=0, y=0, vx=1, enemy_kind="gunner"):
        """Spawn one hostile shot that uses the first attack of `enemy_kind`."""
        attack = self.catalog.attack_columns.records.index(self.catalog.enemies[enemy_kind].attacks[0])
        position = {"x": self.hero.x + x, "y": self.hero.y + y}
        self.battle.hostile_shots.add(1, **position, vx=vx, attack=attack, expiry_tick=self.battle.tick + 999)

    def equip_wand(self, deck_text, core="lab_linear"):
        self.battle.player.wands.append(
            create_wand(self.catalog, parse_test_deck(deck_text, core, self.catalog))
        )

    def run_ticks(self, tick_count=1, **input_fields):
        for _ in range(tick_count):
            tick_events = run_tick(self.battle, self.catalog, TickInput(**input_fields))
            tick_events.timings = []
            for name in Events.__slots__:
                setattr(self.events, name, getattr(self.events, name) + getattr(tick_events, name))
        return self

    def press_move(self, move, **input_fields):
        return self.run_ticks(presses=(move,), **input_fields)

    def create_context(self):
        return TickContext(self.catalog, TickInput(), None, EnemySpatialIndex(self.enemies), self.events)

    def get_cue_subjects(self, name):
        return [cue.subject for cue in self.events.cues if cue.name == name]

    def get_enemy_row(self, enemy_id):
        return self.enemies.id.tolist().index(enemy_id)

    def get_enemy_position(self, enemy_id):
        return tuple(
            np.array([self.enemies.x, self.enemies.y])[:, self.get_enemy_row(enemy_id)] - self.origin
        )

    def get_hit_damages(self, enemy_id=None, card=None, event_kind="hits"):
        """Return the damage of each recorded hit, optionally filtered by `enemy_id` and `card`."""
        return [
            float(damage)
            for batch in getattr(self.events, event_kind)
            for hit_enemy_id, damage, source_card in zip(
                batch.enemy_id, batch.damage, batch.card, strict=True
            )
            if enemy_id in (None, hit_enemy_id)
            and (card is None or self.catalog.cards.index(card) == source_card)
        ]

    @property
    def death_count(self):
        return sum(len(batch.kind) for batch in self.events.deaths)

    def count_shots(self, card):
        return int((self.battle.specs.card[self.shots.spec] == self.catalog.cards.index(card)).sum())

"""Tests that a registered behaviour reaches the attack cycle, tick, telegraphs and bots."""

import pkgutil
import runpy
from dataclasses import replace
from importlib import import_module
from typing import Annotated

import numpy as np
import pytest

from game.content.records.attacks import Attack
from game.content.records.record import Pixels, Table
from game.core.arrays import F32, I32
from game.core.pool import Pool
from game.core.schema import stored_as
from game.lab.bots.perception import OBSERVATION_INTERVAL_TICKS, REACTION_TICKS, Perception
from game.sim import tick as tick_module
from game.sim.enemies import behaviours
from game.sim.enemies.behaviours.hits import apply_strongest_hit, find_circles_on_target
from game.sim.enemies.behaviours.interface import Behaviour, Hazard, HazardKind
from game.sim.enemies.behaviours.registry import BEHAVIOURS
from game.sim.enemies.deaths import despawn_enemies
from game.sim.enemies.threats import compute_threats
from game.sim.state.events import Events
from game.sim.state.tick_context import TickInput
from tests.support import TEST_CATALOG, BattleHarness

MINE_RADIUS, MINE_DAMAGE, MINE_OFFSET = 33, 7, 100


class MineAttack(Attack):
    mine_radius: Pixels = 0


class Mines(Pool):
    attack: Annotated[I32, stored_as("attack")]
    x: Annotated[F32, stored_as("x")]
    y: Annotated[F32, stored_as("y")]


def get_mine_radii(attacks):
    return np.array([getattr(record, "mine_radius", 0) for record in attacks.records])


def build_mine_behaviour(mines):
    """Lay a mine `MINE_OFFSET` pixels to the right of the aim position. It explodes on contact."""

    def lay_mines(battle, _context, rows, attack):
        enemies = battle.enemies
        mines.add(len(rows), attack=attack, x=enemies.aim_x[rows] + MINE_OFFSET, y=enemies.aim_y[rows])

    def detonate_mines(battle, context):
        radius = get_mine_radii(context.catalog.attack_columns)[mines.attack]
        rows = find_circles_on_target(battle, mines.x, mines.y, radius)
        apply_strongest_hit(battle, context, mines.attack[rows], mines.x[rows], mines.y[rows])
        mines.remove(rows)

    def get_pending_threats(battle, catalog, strikes):
        x, y = battle.enemies.aim_x[strikes.rows] + MINE_OFFSET, battle.enemies.aim_y[strikes.rows]
        return strikes.build_circles(x, y, get_mine_radii(catalog.attack_columns)[strikes.attack])

    def iterate_hazards(_battle, catalog):
        radius = get_mine_radii(catalog.attack_columns)[mines.attack]
        yield Hazard(HazardKind.AREA, mines.attack, mines.x, mines.y, 0, 0, radius)

    return Behaviour(
        get_usage=get_mine_radii,
        execute=lay_mines,
        update_systems=(detonate_mines,),
        get_pools=lambda _battle: (mines,),
        get_pending_threats=get_pending_threats,
        iterate_hazards=iterate_hazards,
    )


class MineScene:
    """One stationary enemy whose only attack lays a mine."""

    def __init__(self, mines):
        attack = MineAttack(mine_radius=MINE_RADIUS, damage=MINE_DAMAGE, cooldown_sec=60)
        records = (
            enemy.model_copy(update={"attacks": (attack,)}) if enemy.id == "post" else enemy
            for enemy in TEST_CATALOG.enemies
        )
        harness = BattleHarness(replace(TEST_CATALOG, enemies=Table("enemy", records)))
        harness.spawn_enemies(-200)
        self.mines, self.battle, self.catalog = mines, harness.battle, harness.catalog
        self.mine_circle = [harness.CENTRE_PX + MINE_OFFSET, harness.CENTRE_PX, MINE_RADIUS]
        # `SYSTEMS` is built on import, which preceded the registration.
        self._systems = runpy.run_path(tick_module.__file__)["SYSTEMS"]

    def run_tick(self):
        return tick_module.run_tick(self.battle, self.catalog, TickInput(), self._systems)

    def run_until(self, predicate):
        while not predicate():
            assert self.battle.tick < 300, "predicate was still false after 300 ticks"
            self.run_tick()


@pytest.fixture
def scene():
    behaviour = build_mine_behaviour(mines := Mines())
    BEHAVIOURS.append(behaviour)
    try:
        yield MineScene(mines)
    finally:
        BEHAVIOURS.remove(behaviour)


def list_circles(columns):
    return np.transpose([columns.x, columns.y, columns.radius]).tolist()


def test_added_behaviour_is_telegraphed_before_it_executes(scene):
    scene.run_until(lambda: len(compute_threats(scene.battle, scene.catalog).x))
    assert list_circles(compute_threats(scene.battle, scene.catalog)) == [scene.mine_circle]
    assert len(scene.mines) == 0


def test_added_behaviour_updates_and_damages_hero(scene):
    scene.run_until(lambda: len(scene.mines))
    assert scene.run_tick().hero_damage == 0
    scene.battle.player.hero.x += MINE_OFFSET
    assert (scene.run_tick().hero_damage, len(scene.mines)) == (MINE_DAMAGE, 0)


def test_added_behaviour_is_perceived_by_bots(scene):
    scene.run_until(lambda: len(scene.mines))
    perception, observations = Perception(), []
    for _ in range(REACTION_TICKS + OBSERVATION_INTERVAL_TICKS):
        scene.run_tick()
        observations.append(perception.observe_battle(scene.battle, scene.catalog))
    assert list_circles(next(filter(None, observations)).danger_areas) == [scene.mine_circle]


def test_added_behaviour_is_cleared_when_battle_ends(scene):
    scene.run_until(lambda: len(scene.mines))
    despawn_enemies(scene.battle, Events())
    assert len(scene.mines) == 0


def test_registry_lists_each_behaviour_module_once():
    names = (module.name for module in pkgutil.iter_modules(behaviours.__path__, f"{behaviours.__name__}."))
    defined = [module.BEHAVIOUR for module in map(import_module, names) if hasattr(module, "BEHAVIOUR")]
    assert sorted(defined, key=id) == sorted(BEHAVIOURS, key=id)


def test_attack_fields_belong_to_one_base_class_each():
    names = [name for base in Attack.__bases__ for name in base.model_fields]
    assert len(names) == len(set(names))
    assert set(Attack.model_fields) - set(names) == {"repeats", "repeat_sec", "repeat_turn"}

"""The lab room: a free shop and a battle against dummies, running simultaneously."""

from collections.abc import Iterator
from typing import Any

from game.campaign.builds.builds import extract_build
from game.campaign.cheats import apply_god_mode
from game.campaign.commands import (
    BuyOffer,
    Command,
    CommandRejectedError,
    EndWave,
    GoToWave,
    RerollOffers,
    SetDifficulty,
    SetHealth,
    StartWave,
    ToggleOfferLock,
)
from game.campaign.game import Game, RunConfig
from game.campaign.loadout_sync import sync_loadout
from game.campaign.progression import build_loadout
from game.content.catalog import Catalog
from game.content.records.builds import Build
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.random import RandomStream
from game.lab.sandbox.dialogue import DummyDialogue
from game.lab.sandbox.dummies import HERO_START_POSITION, ROOM_SIZE, DummyConfig, DummyFormation
from game.lab.sandbox.estimates import DpsEstimate
from game.lab.sandbox.meter import DamageMeter
from game.lab.sandbox.move_simulation import MoveSimulation
from game.sim.enemies.attack_cycle import update_attacks
from game.sim.enemies.movement import move_enemies
from game.sim.hero.pickups import use_consumable
from game.sim.state.battle import Battle, create_battle
from game.sim.state.events import Events
from game.sim.state.systems import System
from game.sim.state.tick_context import TickInput
from game.sim.tick import SYSTEMS, run_tick

WARM_UP_SECONDS = 4
"""The approximate time for shots in flight, statuses and zones to reach a steady state."""


class LabRoom:
    """`game` stays in its shop phase, so the wand editor's commands work while the battle runs."""

    def __init__(
        self, catalog: Catalog, build: Build | None = None, dummy_config: DummyConfig | None = None
    ) -> None:
        self.game = Game.start(catalog, RunConfig(0, build=build))
        self.game.run.offers, self.game.run.is_assisted = [], True
        self.dummy_config = dummy_config or DummyConfig()
        self.is_ai_paused = False
        self.dialogue = DummyDialogue()
        self._health_fraction = 1.0
        self.reset()

    def reset(self) -> None:
        """Create a new `battle` and `meter`. The same build and `dummy_config` give identical metrics."""
        run, catalog = self.game.run, self.game.catalog
        self.battle = run.battle = create_battle(
            catalog, RandomStream("lab"), build_loadout(run, catalog), ROOM_SIZE
        )
        self.battle.player.hero.x, self.battle.player.hero.y = HERO_START_POSITION
        sync_loadout(run, catalog, self.battle)
        self._formation = DummyFormation(catalog, self.dummy_config)
        self._formation.respawn_dummies(self.battle)
        self._restore_health()
        self._reset_measurement()

    def configure_dummies(self, **changes: Any) -> None:
        """Update the `DummyConfig` fields in `changes`, and reset the room."""
        try:
            self.dummy_config = DummyConfig(**dict(self.dummy_config) | changes)
        except ValueError:
            raise CommandRejectedError("REFUSED_OUT_OF_RANGE") from None
        self.reset()

    def apply(self, command: Command) -> Events:
        """Apply `command` as `Game.apply` does. A change to the build resets the meter."""
        run, catalog = self.game.run, self.game.catalog
        if isinstance(command, TickInput):
            return self._advance_tick(command)
        if isinstance(
            command,
            StartWave | GoToWave | EndWave | BuyOffer | RerollOffers | ToggleOfferLock | SetDifficulty,
        ):
            raise CommandRejectedError("REFUSED_IN_LAB")
        previous_state = extract_build(run), dict(run.stat_overrides)
        self.game.apply(command)
        if isinstance(command, SetHealth):
            self._health_fraction = command.fraction
        if previous_state != (extract_build(run), run.stat_overrides):
            sync_loadout(run, catalog, self.battle)
            self._reset_measurement()
        return Events()

    def _advance_tick(self, tick_input: TickInput) -> Events:
        run, battle = self.game.run, self.battle
        if tick_input.uses_consumable and run.consumable:
            # The lab never consumes the item, so each use replaces the previous reaction state.
            consumable = self.game.catalog.consumables[run.consumable]
            battle.player.reaction_states = [
                reaction_state
                for reaction_state in battle.player.reaction_states
                if reaction_state.reaction != consumable.use
            ]
            sync_loadout(run, self.game.catalog, battle)
            use_consumable(battle.player, consumable)
        if run.god_mode:
            apply_god_mode(battle)
        systems = tuple(self._iterate_systems())
        if self.dummy_config.moves:
            systems = self._move_simulation.insert_into(systems)
        events = run_tick(battle, self._formation.catalog, tick_input, systems)
        run.active_wand = battle.player.active_wand
        self._formation.respawn_dummies(battle)
        self._restore_health()
        self.meter.record_tick(battle, events)
        self.dialogue.update(self.meter, self.dummy_config)
        return events

    def _iterate_systems(self) -> Iterator[System]:
        for system in SYSTEMS:
            if not (self.is_ai_paused and system in (move_enemies, update_attacks)):
                yield system
                if system is move_enemies:
                    yield self._formation.update_dummy_positions
            elif system is move_enemies:
                yield _freeze_enemies

    def _restore_health(self) -> None:
        """Restore the hero's health, so that hits trigger reactions without lasting damage."""
        self.battle.player.hero.health = self._health_fraction * self.battle.player.stats["max_health"]

    def _reset_measurement(self) -> None:
        battle = self.battle
        for pool in (battle.shots, battle.zones, battle.minions, battle.specs):
            pool.clear()
        battle.enemies.status_mask[:] = 0
        self.meter = DamageMeter(self.game.catalog)
        self._move_simulation = MoveSimulation(battle, self.game.catalog)
        self.dialogue.start_attempt()


def _freeze_enemies(battle: Battle, _context: object) -> None:
    enemies = battle.enemies
    for column in (enemies.step_x, enemies.step_y, enemies.drift_x, enemies.drift_y):
        column[:] = 0
    # Delay wind-ups by one tick, as a stun does.
    enemies.state_end_tick += enemies.state_end_tick != NEVER_TICK


def measure_damage(catalog: Catalog, build: Build, dummy_config: DummyConfig, seconds: float) -> DamageMeter:
    """Measure a stationary hero's damage for `seconds`, after a warm-up, with simulated moves."""
    lab_room = LabRoom(catalog, build, dummy_config.model_copy(update={"moves": True}))
    for _ in range(seconds_to_ticks(WARM_UP_SECONDS)):
        lab_room.apply(TickInput())
    lab_room.meter = DamageMeter(catalog)
    for _ in range(seconds_to_ticks(seconds)):
        lab_room.apply(TickInput())
    return lab_room.meter


def estimate_dps(catalog: Catalog, build: Build, dummy_config: DummyConfig) -> float:
    """Return the shop's figure for the whole of `build` against the dummies."""
    run = Game.start(catalog, RunConfig(0, build=build)).run
    return DpsEstimate(
        catalog, build_loadout(run, catalog), dummy_config, run.active_wand
    ).run_to_completion()

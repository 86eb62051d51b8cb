"""The shop's DPS figures: short battles against dummies, which run the game's own systems.

A formula cannot predict which shots hit, so `wands/rating.py` only ranks slots.
"""

from collections.abc import Iterator
from math import fsum
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.records.cards import Action, Trigger
from game.content.records.shots import ShotModifier
from game.core.clock import TICKS_PER_SECOND, seconds_to_ticks
from game.core.random import RandomStream
from game.lab.sandbox.dummies import HERO_START_POSITION, ROOM_SIZE, DummyConfig, DummyFormation
from game.lab.sandbox.move_simulation import MoveSimulation
from game.sim.combat.catalysts import update_catalysts
from game.sim.combat.statuses import update_statuses
from game.sim.hero.reactions import update_reactions
from game.sim.hero.timed_effects import update_timed_effects
from game.sim.shots.firing import has_energy_debt
from game.sim.state.battle import Battle, Loadout, create_battle
from game.sim.state.systems import System
from game.sim.state.tick_context import TickInput
from game.sim.tick import SYSTEMS, run_tick
from game.wands.compiler import compile_deck

SINGLE_TARGET, CROWD, ELITE_TARGET = DummyConfig(), DummyConfig(count=25), DummyConfig(elite=True)

WARM_UP_TICKS, BLOCK_TICKS, MAX_MEASURED_TICKS = map(seconds_to_ticks, (4, 2, 24))
MIN_BLOCK_COUNT = 3
MAX_RELATIVE_ERROR = 0.05
"""A measurement ends once the standard error of its DPS is below this fraction of the DPS."""

MAX_SHOT_COUNT = 1000
"""Bounds the cost of a tick. Above the limit, equal shots merge without losing damage."""
MAX_CACHED_ESTIMATES = 256

DAMAGE_SYSTEMS: tuple[System, ...] = tuple(
    system
    for system in SYSTEMS
    if system.__module__.startswith("game.sim.shots.")
    or system in (update_timed_effects, update_catalysts, update_statuses, update_reactions)
)
"""The systems that affect damage while the hero and the enemies are stationary."""

_IDLE_INPUT = TickInput()


class _Block(NamedTuple):
    """The damage during a whole number of casts."""

    damage: float
    status_damage: float
    tick_count: int


class DpsEstimate:
    """The sustained DPS of `loadout`, measured one tick at a time so that the work can span frames."""

    def __init__(
        self, catalog: Catalog, loadout: Loadout, dummy_config: DummyConfig, active_wand: int = 0
    ) -> None:
        self.dps = 0.0
        """A running mean until `is_complete`."""
        self.status_fraction = 0.0
        """The fraction of `dps` from statuses and catalysts, which does not scale with the cast rate."""
        self.is_warm = False
        """Whether `dps` excludes the warm-up."""
        self.is_complete = False
        self.elapsed_ticks = 0
        self._steps = self._measure_dps(catalog, loadout, dummy_config, active_wand)

    def advance_tick(self) -> None:
        self.elapsed_ticks += 1
        self.is_complete = next(self._steps, True)

    def run_to_completion(self) -> float:
        while not self.is_complete:
            self.advance_tick()
        return self.dps

    def _measure_dps(
        self, catalog: Catalog, loadout: Loadout, dummy_config: DummyConfig, active_wand: int
    ) -> Iterator[bool]:
        """Yield False after each tick."""
        formation = DummyFormation(catalog, dummy_config)
        catalog, battle = formation.catalog, _create_drained_battle(formation, loadout, active_wand)
        moves = MoveSimulation(battle, catalog)
        systems, block_ticks = moves.insert_into(DAMAGE_SYSTEMS), max(BLOCK_TICKS, moves.cycle_ticks)
        blocks: list[_Block] = []
        is_warming_up = True
        while not _has_converged(blocks):
            damage = status_damage = 0.0
            tick_count, min_tick_count = 0, WARM_UP_TICKS if is_warming_up else block_ticks
            while tick_count < min_tick_count or not _is_ready_to_cast(battle, catalog):
                events = run_tick(battle, catalog, _IDLE_INPUT, systems)
                battle.enemies.health[:] = battle.enemies.max_health
                battle.player.hero.health = battle.player.stats["max_health"]
                tick_count += 1
                damage += sum([float(batch.damage.sum()) for batch in events.list_damage_events()])
                status_damage += sum([float(batch.damage.sum()) for batch in events.status_damage])
                yield False
                if is_warming_up and tick_count % TICKS_PER_SECOND == 0:
                    self._publish_means([_Block(damage, status_damage, tick_count)])
            if not is_warming_up:
                blocks.append(_Block(damage, status_damage, tick_count))
                self._publish_means(blocks)
                self.is_warm = True
            is_warming_up = False

    def _publish_means(self, blocks: list[_Block]) -> None:
        damage, status_damage, tick_count = map(fsum, zip(*blocks, strict=True))
        self.dps = damage * TICKS_PER_SECOND / tick_count
        self.status_fraction = status_damage / damage if damage else 0.0


class TargetEstimates(NamedTuple):
    """The estimates of one loadout against each target that the shop shows."""

    single: DpsEstimate
    crowd: DpsEstimate
    elite: DpsEstimate


class EstimateCache:
    """Shares estimates between equal loadouts, so that an edit restarts only those of the changed wand."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._entries: dict[tuple[Loadout, int], TargetEstimates] = {}
        """Ordered from the least to the most recently used."""

    def get_wand_estimates(self, loadout: Loadout, wand_index: int) -> TargetEstimates:
        """Return the estimates of one wand of `loadout` as the active wand, without reactions."""
        return self.get_build_estimates(loadout._replace(decks=(loadout.decks[wand_index],), reactions=()), 0)

    def get_build_estimates(self, loadout: Loadout, active_wand: int) -> TargetEstimates:
        catalog, key = self._catalog, (loadout._replace(reactions=tuple(loadout.reactions)), active_wand)
        if (estimates := self._entries.pop(key, None)) is None:
            single, crowd, elite = (
                DpsEstimate(catalog, loadout, target, active_wand)
                for target in (SINGLE_TARGET, CROWD, ELITE_TARGET)
            )
            estimates = TargetEstimates(
                single, crowd, elite if _depends_on_rank(catalog, loadout) else single
            )
        self._entries[key] = estimates
        if len(self._entries) > MAX_CACHED_ESTIMATES:
            del self._entries[next(iter(self._entries))]
        return estimates


def _create_drained_battle(formation: DummyFormation, loadout: Loadout, active_wand: int) -> Battle:
    """Create a battle in which wands start without energy, so that no burst is measured.

    A wand that reads its energy starts full as in a wave, since its behaviour depends on the level.
    """
    battle = create_battle(formation.catalog, RandomStream("estimate"), loadout, ROOM_SIZE)
    player = battle.player
    battle.max_shots, player.active_wand = MAX_SHOT_COUNT, active_wand
    player.hero.x, player.hero.y = HERO_START_POSITION
    for wand in player.wands:
        program = compile_deck(formation.catalog, wand.deck)
        if program.core.energy and not program.reads_sensor("energy_percent"):
            wand.spent_energy = program.core.energy.capacity
    formation.respawn_dummies(battle)
    return battle


def _is_ready_to_cast(battle: Battle, catalog: Catalog) -> bool:
    """Return whether the active wand cast on this tick, or waits only for a target in range."""
    wand = battle.player.wands[battle.player.active_wand]
    return any(
        timer.last_cast_tick == battle.tick
        or (timer.ready_tick <= battle.tick and not has_energy_debt(catalog, wand))
        for timer in wand.timers
    )


def _has_converged(blocks: list[_Block]) -> bool:
    if (tick_count := sum(block.tick_count for block in blocks)) >= MAX_MEASURED_TICKS:
        return True
    if len(blocks) < MIN_BLOCK_COUNT:
        return False
    damage = fsum(block.damage for block in blocks)
    residuals = [block.damage - damage * block.tick_count / tick_count for block in blocks]
    variance = fsum(residual * residual for residual in residuals) * len(blocks) / (len(blocks) - 1)
    return variance <= (MAX_RELATIVE_ERROR * damage) * (MAX_RELATIVE_ERROR * damage)


def _depends_on_rank(catalog: Catalog, loadout: Loadout) -> bool:
    """Return whether `loadout` may damage an elite differently from a normal enemy."""
    programs = [compile_deck(catalog, deck) for deck in loadout.decks]
    effects: list[object] = [catalog.cards[name] for name in loadout.enchants]
    for token in (token for program in programs for token in program.iterate_tokens()):
        effects += token.card, getattr(token.card, "bonus", None), *token.bonuses
    for reaction, _ in loadout.reactions:
        if reaction.only_if and reaction.only_if.sensor == "elites":
            return True
        effects += (catalog.cards[name] for name in reaction.cast.split())
    return any(program.reads_sensor("elites") for program in programs) or any(
        (isinstance(effect, Trigger) and effect.when == "elite")
        or (isinstance(effect, Action) and effect.shot.slayer)
        or (isinstance(effect, ShotModifier) and "slayer" in effect.add)
        for effect in effects
    )

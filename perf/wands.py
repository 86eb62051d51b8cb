"""Times the worst tick of random wands among 2,000 enemies within 600 px, relative to LuaJIT's `horde`.

Each wand runs once. A wand near the limit runs three times, and each tick counts with its minimum time.
The exit status is 1 if a wand exceeds the limit.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

import click
import numpy as np
from luajit_peer import limit_option, measure_limit_ms

from game.campaign.builds import codes
from game.campaign.game import Game, RunConfig
from game.campaign.progression import build_loadout
from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.content.records.builds import Build, WandDefinition
from game.content.records.cards import MAX_SLOTS, Action, Card, Logic, Modifier, Trigger
from game.content.records.cores import Core
from game.core.arrays import F32, find_rows
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.random import RandomStream
from game.core.vectors import angle_to_direction, compute_length
from game.lab.stress import STRESS_CONTENT
from game.sim.enemies.spawning import spawn_enemies
from game.sim.state.battle import Battle, create_battle
from game.sim.state.tick_context import TickContext, TickInput
from game.sim.tick import SYSTEMS, run_tick
from game.wands.deck import CardInstance, create_card
from game.wands.tiers import MAX_TIER, has_tiers

BEAM_CODES = "POTPzKhkXj3vcPmLHQA", "POTpMteA0qRfEXzE70gt2", "POTHhxUhJIvR4FiqMXZqNPG"
"""Wands that release thousands of beams in one tick."""

GREEDY_SLOT_COUNT = 8
GREEDY_TRIGGERS = "hit", "expire", "timer", "near"

ENEMY_COUNT, CROWD_RADIUS, ARENA_SIZE = 2000, 600, 2400
DURABLE_HEALTH, FRAGILE_HEALTH = 1e30, 20
DURABLE_COUNT = 1500
"""The other enemies die and are replaced, so that kill triggers fire."""
REPEAT_THRESHOLD = 0.7
"""A wand whose worst tick exceeds this fraction of the limit is run `RUN_COUNT` times."""
RUN_COUNT = 3
TIMEOUT_RATIO = 20
"""A run ends at the first tick that exceeds this multiple of the limit."""


class TickSample(NamedTuple):
    duration_ms: float
    tick: int
    shot_count: int
    hit_count: int
    system_ms: Counter[str]


class WandGenerator:
    """Generates wands from the cores and cards that the shop offers. Fusions arise from adjacent cards."""

    def __init__(self, catalog: Catalog, rng: RandomStream) -> None:
        self._catalog, self._rng = catalog, rng
        self._cores = [core for core in catalog.cores if core.offered]
        self._cards = cards = [card for card in catalog.cards if card.offered]
        self._actions = [card for card in cards if isinstance(card, Action)]
        self._triggers = [card for card in cards if isinstance(card, Trigger)]
        self._modifiers = [card for card in cards if isinstance(card, Modifier)]
        self._splitters = [card for card in self._modifiers if "count" in card.multiply]
        self._loops = [card for card in cards if isinstance(card, Logic) and card.repeat > 1]

    def generate_builds(self, count: int) -> list[Build]:
        """Return `count` wands: a quarter of random cards, a quarter of payload chains, and half greedy."""
        generators = (
            self._generate_uniform_wand,
            self._generate_chain_wand,
            self._generate_greedy_wand,
            self._generate_greedy_wand,
        )
        return [Build(wands=(generators[index % len(generators)](),)) for index in range(count)]

    def _generate_uniform_wand(self) -> WandDefinition:
        return self._fill_core(self._cores, [self._cards])

    def _generate_chain_wand(self) -> WandDefinition:
        multipliers: list[Card] = [*self._splitters, *self._loops]
        return self._fill_core(self._cores, [multipliers, self._modifiers, self._actions, self._triggers])

    def _generate_greedy_wand(self) -> WandDefinition:
        """Stack shot multipliers on a large core, with triggers that need no special target."""
        cores = [core for core in self._cores if core.slots >= GREEDY_SLOT_COUNT]
        triggers = [card for card in self._triggers if card.when in GREEDY_TRIGGERS]
        prefixes = self._splitters, self._loops, self._modifiers
        pattern: list[Sequence[Card]] = []
        while len(pattern) < MAX_SLOTS:
            pattern += (self._rng.choose_item(prefixes) for _ in range(self._rng.choose_item((0, 1, 2))))
            pattern += self._splitters, self._actions, triggers
        return self._fill_core(cores, pattern)

    def _fill_core(self, cores: Sequence[Core], pattern: Sequence[Sequence[Card]]) -> WandDefinition:
        """Fill each slot of one of `cores` with a card from the next list of `pattern`, which repeats."""
        core = self._rng.choose_item(cores)
        cards = map(self._rng.choose_item, islice(cycle(pattern), core.slots))
        return WandDefinition(core=core.id, cards=tuple(map(self._format_card, cards)))

    def _format_card(self, card: Card) -> str:
        tier = self._rng.choose_item(range(1, MAX_TIER + 1)) if has_tiers(card) else 1
        return str(CardInstance(card.id, create_card(self._catalog, card.id).parameters, tier))


def sample_crowd_positions(battle: Battle, count: int) -> tuple[F32, F32]:
    distance = CROWD_RADIUS * np.sqrt(battle.rng.sample_uniform(count))
    dx, dy = angle_to_direction(battle.rng.sample_angles(count))
    return battle.player.hero.x + dx * distance, battle.player.hero.y + dy * distance


def replenish_crowd(battle: Battle, context: TickContext) -> None:
    """Replace dead enemies, and move those that knockback has pushed beyond `CROWD_RADIUS` back inside."""
    enemies, hero, catalog = battle.enemies, battle.player.hero, context.catalog
    rows = find_rows(compute_length(enemies.x - hero.x, enemies.y - hero.y) > CROWD_RADIUS)
    enemies.x[rows], enemies.y[rows] = sample_crowd_positions(battle, len(rows))
    if count := ENEMY_COUNT - len(enemies):
        kind = np.full(count, catalog.enemies.index("stress_slime"))
        new_rows = spawn_enemies(battle, catalog, kind, *sample_crowd_positions(battle, count))
        health = np.where(
            np.arange(new_rows.start, new_rows.stop) < DURABLE_COUNT, DURABLE_HEALTH, FRAGILE_HEALTH
        )
        enemies.health[new_rows], enemies.max_health[new_rows] = health, health


def create_crowd_battle(catalog: Catalog, build: Build) -> Battle:
    loadout = build_loadout(Game.start(catalog, RunConfig(0, build=build)).run, catalog)
    battle = create_battle(catalog, RandomStream("wands"), loadout, (ARENA_SIZE, ARENA_SIZE))
    battle.player.hero.invulnerable_end_tick = NEVER_TICK
    return battle


def time_ticks(catalog: Catalog, build: Build, tick_count: int, timeout_ms: float) -> list[TickSample]:
    battle, samples = create_crowd_battle(catalog, build), []
    for _ in range(tick_count):
        events = run_tick(battle, catalog, TickInput(), (*SYSTEMS, replenish_crowd))
        system_ms = Counter({name: 1e3 * (end - start) for name, start, end in events.timings})
        duration_ms = 1e3 * (events.timings[-1][2] - events.timings[0][1])
        hit_count = sum(len(hits.damage) for hits in events.hits)
        samples.append(TickSample(duration_ms, battle.tick, len(battle.shots), hit_count, system_ms))
        if duration_ms > timeout_ms:
            break
    return samples


def find_worst_tick(catalog: Catalog, build: Build, tick_count: int, limit_ms: float) -> TickSample:
    samples = time_ticks(catalog, build, tick_count, TIMEOUT_RATIO * limit_ms)
    for _ in range(RUN_COUNT - 1):
        if not (slow_ticks := [sample.tick for sample in samples if sample[0] > REPEAT_THRESHOLD * limit_ms]):
            break
        # The run is deterministic, so a repetition ends at the last slow tick.
        repeated_samples = time_ticks(catalog, build, slow_ticks[-1], np.inf)
        samples[: len(repeated_samples)] = map(min, samples, repeated_samples, strict=False)
    return max(samples)


def print_result(build: Build, sample: TickSample, limit_ms: float) -> None:
    systems = ", ".join(f"{name} {duration_ms:.1f}" for name, duration_ms in sample.system_ms.most_common(3))
    click.echo(
        f"{sample.duration_ms / limit_ms:5.2f}x {sample.duration_ms:6.1f} ms  {codes.encode_build(build)}"
    )
    for wand in build.wands:
        click.echo(f"    {wand.core}: {' '.join(wand.cards)}")
    click.echo(f"    tick {sample.tick}, {sample.shot_count:,} shots, {sample.hit_count:,} hits: {systems}")


@click.command(help=__doc__)
@click.option("--seed", default=0, help="Seed of the random wands.")
@click.option("--count", default=200, type=click.IntRange(min=0), help="The number of random wands.")
@click.option("--code", "build_codes", multiple=True, help="Time this build code instead. Repeatable.")
@click.option("--seconds", default=4.0, type=click.FloatRange(min=0.1), help="Game time per wand.")
@click.option("--top", default=10, type=click.IntRange(min=1), help="The number of wands to print.")
@limit_option
def main(
    seed: int, count: int, build_codes: tuple[str, ...], seconds: float, top: int, limit_ms: float | None
) -> None:
    catalog, limit_ms = load_catalog([STRESS_CONTENT]), limit_ms or measure_limit_ms()
    builds = [codes.decode_build(catalog, code) for code in build_codes or BEAM_CODES]
    if not build_codes:
        builds += WandGenerator(catalog, RandomStream(seed, "wands")).generate_builds(count)
    results = [
        (find_worst_tick(catalog, build, seconds_to_ticks(seconds), limit_ms), build) for build in builds
    ]
    results.sort(key=lambda result: -result[0].duration_ms)
    for sample, build in results[:top]:
        print_result(build, sample, limit_ms)
    slow_count = sum(sample.duration_ms > limit_ms for sample, _ in results)
    click.echo(f"{slow_count} of {len(results)} wands exceed the limit of {limit_ms:.1f} ms")
    raise SystemExit(slow_count > 0)


if __name__ == "__main__":
    main()

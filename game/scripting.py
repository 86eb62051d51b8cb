"""The public Python API, for testing mods and scripting runs. docs/scripting.md is its manual.

Only the names in `__all__` are stable between releases. Arguments and results are content ids, plain values
and the types of this module, so that no internal type becomes part of the API.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import ValidationError

from game.campaign import commands
from game.campaign.builds import codes
from game.campaign.builds.builds import extract_build, fit_build
from game.campaign.game import Game, RunConfig
from game.campaign.persistence.archive import write_file
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.persistence.snapshot_file import dump_snapshot, open_snapshot
from game.campaign.state import BATTLE_PHASES
from game.campaign.waves.setup import check_wave
from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.content.records.builds import Build, WandDefinition
from game.content.records.conditions import DEFAULT_SENSOR_VALUES
from game.content.records.stats import StatChange, compute_stats
from game.core.clock import TICKS_PER_SECOND
from game.core.errors import UserError
from game.core.random import RandomStream
from game.lab.bots.policies import BOTS, Bot, play_waves
from game.lab.console.interpreter import Console
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.meter import DamageMeter
from game.lab.sandbox.room import measure_damage
from game.sim.enemies.spawning import spawn_enemies
from game.sim.state.battle import Loadout, create_battle
from game.sim.state.events import Events
from game.sim.state.tick_context import TickInput
from game.sim.tick import run_tick
from game.wands.casting import CastContext, WandMemory, cast_program
from game.wands.compiler import compile_deck
from game.wands.deck import NEUTRAL_CORE, parse_deck
from game.wands.shots import Shot

__all__ = [
    "BattleSimulation",
    "CastResult",
    "Content",
    "DamageReport",
    "EnemyInfo",
    "OfferInfo",
    "RunController",
    "RunStatus",
    "ShotInfo",
    "UserError",
    "cast_deck",
    "create_build_code",
    "load_content",
    "measure_dps",
]

_MAX_COORDINATE = 2000
"""Half the side of the square in which a `BattleSimulation` takes place, in pixels."""


class Content:
    """An opaque, immutable handle to validated content. Create it with `load_content`."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog


@dataclass(frozen=True, slots=True, kw_only=True)
class ShotInfo:
    """A shot after all modifiers. The numbers have the names and units of a card's `shot` field."""

    card: str
    element: str
    statuses: tuple[str, ...]
    damage: float
    count: int
    speed: float
    radius: float
    lifetime: float
    pierce: float
    bounce: float
    trigger: str | None
    """The event that releases `payload`, such as "hit"."""
    payload: tuple[ShotInfo, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class CastResult:
    shots: tuple[ShotInfo, ...]
    op_count: int
    overheated: bool
    delay_ticks: int


@dataclass(frozen=True, slots=True, kw_only=True)
class EnemyInfo:
    """A living enemy. `x` and `y` are in pixels from the hero's start position."""

    instance_id: int
    enemy: str
    x: float
    y: float
    health: float


@dataclass(frozen=True, slots=True, kw_only=True)
class DamageReport:
    total: float
    dps: float
    """`total` divided by the measured time in seconds."""
    by_card: dict[str, float]
    """Total damage by card id, including that of the card's statuses."""
    by_status: dict[str, float]
    """Total damage over time by status id."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OfferInfo:
    kind: str
    """One of "card", "passive", "consumable" and "core"."""
    id: str
    price: int


@dataclass(frozen=True, slots=True, kw_only=True)
class RunStatus:
    phase: str
    """One of "shop", "intro", "wave", "result", "upgrade", "died" and "cleared"."""
    wave: int
    """The current wave or, in the shop, the next one."""
    gold: int
    level: int
    kill_count: int
    tick_count: int
    hero_health: float | None
    """None if there is no battle."""
    wands: tuple[tuple[str | None, ...], ...]
    """The card in each slot of each wand, or None for an empty slot."""
    backpack: tuple[str | None, ...]
    offers: tuple[OfferInfo | None, ...]
    """None for an offer that has been bought."""
    upgrade_choices: tuple[str, ...]


def load_content(*mod_directories: str | PathLike[str]) -> Content:
    """Load the game's content and then each mod, in order. The player's installed mods are not loaded."""
    for directory in mod_directories:
        if not Path(directory).is_dir():
            raise UserError(f"the mod directory {directory} does not exist")
    return Content(load_catalog([Path(directory) for directory in mod_directories]))


def cast_deck(
    content: Content, cards: str, *, core: str = NEUTRAL_CORE, cast_count: int = 1
) -> list[CastResult]:
    """Cast the space-separated `cards` with base stats. A dual core returns two results per cast."""
    _check_range("cast_count", cast_count, 1, 10_000)
    catalog = content._catalog
    program = compile_deck(catalog, parse_deck(catalog, core, cards.split()))
    stats, memory, rng = compute_stats(catalog.stats), WandMemory(), RandomStream("cast")
    results = []
    for routine_index in [*range(len(program.routines))] * cast_count:
        caster = CastContext(
            catalog, stats, sensors={**DEFAULT_SENSOR_VALUES, "chance": 100 * rng.next_float()}
        )
        cast = cast_program(caster, program, memory, routine_index)
        shots = _describe_shots(catalog, cast.shots)
        results.append(
            CastResult(
                shots=shots,
                op_count=cast.op_count,
                overheated=cast.is_overheated,
                delay_ticks=cast.delay_ticks,
            )
        )
    return results


def create_build_code(content: Content, cards: str, *, core: str = NEUTRAL_CORE, hero: str = "potato") -> str:
    """Return the build code of `hero` with one wand, which holds the space-separated `cards`."""
    catalog = content._catalog
    # Fitting the build would move excess cards to the backpack, whereas `parse_deck` raises an error.
    parse_deck(catalog, core, cards.split())
    build = Build(
        hero=catalog.heroes[hero].id, wands=(WandDefinition(core=core, cards=tuple(cards.split())),)
    )
    return codes.encode_build(fit_build(catalog, build))


def measure_dps(
    content: Content,
    build_code: str,
    *,
    seconds: int = 20,
    dummy_count: int = 1,
    armour: float = 0,
    distance: float = 160,
) -> DamageReport:
    """Measure a build against the lab's dummies after a warm-up, as `potato build dps` does."""
    _check_range("seconds", seconds, 3, 600)
    try:
        dummies = DummyConfig(count=dummy_count, armour=armour, distance=distance)
    except ValidationError as error:
        detail = error.errors()[0]
        raise UserError(f"dummy {detail['loc'][0]} is {detail['input']!r}: {detail['msg']}") from None
    catalog = content._catalog
    return _summarize_damage(
        measure_damage(catalog, codes.decode_build(catalog, build_code), dummies, seconds), seconds
    )


class BattleSimulation:
    """A stationary hero at (0, 0) on open ground, with one wand that aims and fires automatically."""

    def __init__(
        self,
        content: Content,
        cards: str = "",
        *,
        core: str = NEUTRAL_CORE,
        stats: Mapping[str, float] | None = None,
        seed: int = 0,
    ) -> None:
        """`stats` overrides the hero's base stats by id: `{"crit": 0}` disables critical hits."""
        self._catalog = catalog = content._catalog
        overrides = []
        for stat_id, value in (stats or {}).items():
            stat = catalog.stats[stat_id]
            _check_range(f"stats[{stat_id!r}]", value, stat.min, stat.max)
            overrides.append(StatChange.model_validate({"stat": stat_id, "override": value}))
        loadout = Loadout(decks=(parse_deck(catalog, core, cards.split()),), stat_changes=tuple(overrides))
        size = 2 * _MAX_COORDINATE
        self._battle = create_battle(catalog, RandomStream(seed, "scripting"), loadout, (size, size))
        self._meter = DamageMeter(catalog)

    @property
    def hero_health(self) -> float:
        return float(self._battle.player.hero.health)

    def spawn_enemy(self, enemy: str, x: float, y: float = 0, *, health: float | None = None) -> int:
        """Add an enemy and return its `instance_id`. `health` replaces its maximum health."""
        kind = np.array([self._catalog.enemies.index(enemy)])
        _check_range("x", x, -_MAX_COORDINATE, _MAX_COORDINATE)
        _check_range("y", y, -_MAX_COORDINATE, _MAX_COORDINATE)
        if health is not None:
            _check_range("health", health, 1, 10**12)
        position = np.array([[x], [y]], np.float32) + _MAX_COORDINATE
        rows, enemies = spawn_enemies(self._battle, self._catalog, kind, *position), self._battle.enemies
        if health is not None:
            enemies.health[rows] = enemies.max_health[rows] = health
        return int(enemies.id[rows][0])

    def advance_ticks(self, tick_count: int = 1) -> None:
        """Simulate `tick_count` ticks of 1/60 s."""
        for _ in range(tick_count):
            self._meter.record_tick(self._battle, run_tick(self._battle, self._catalog, TickInput()))

    def list_enemies(self) -> list[EnemyInfo]:
        """Return the living enemies, ordered by `instance_id`."""
        enemies = self._battle.enemies
        return [
            EnemyInfo(
                instance_id=int(enemies.id[row]),
                enemy=self._catalog.enemies.records[enemies.kind[row]].id,
                x=float(enemies.x[row]) - _MAX_COORDINATE,
                y=float(enemies.y[row]) - _MAX_COORDINATE,
                health=float(enemies.health[row]),
            )
            for row in enemies.id.argsort(kind="stable")
        ]

    def get_damage_report(self) -> DamageReport:
        """Return the damage dealt to enemies since the first tick."""
        return _summarize_damage(self._meter, max(self._battle.tick, 1) / TICKS_PER_SECOND)


class RunController:
    """A whole run, starting in the first shop. It never reads or writes the player's files.

    A slot is `(wand_index, slot_index)`, where a `wand_index` of None means the backpack. Indices start at 0.
    A command that the rules reject raises `UserError` and changes nothing.
    """

    def __init__(
        self,
        content: Content,
        *,
        seed: int = 0,
        hero: str = "potato",
        difficulty: str = "normal",
        build_code: str | None = None,
    ) -> None:
        """`build_code` replaces `hero` and the starting wand."""
        build = None if build_code is None else codes.decode_build(content._catalog, build_code)
        self._game = Game.start(content._catalog, RunConfig(seed, hero, difficulty, build=build))
        self._bots: dict[str, Bot] = {}

    @classmethod
    def load_snapshot(cls, content: Content, path: str | PathLike[str]) -> Self:
        """Resume a snapshot file. One from other content or rules is adapted, as the game adapts it."""
        controller = cls(content)
        controller._game = open_snapshot(Path(path), content._catalog).game
        return controller

    def save_snapshot(self, path: str | PathLike[str]) -> None:
        """Write the run at its exact tick to `path`, replacing any existing file."""
        write_file(Path(path), dump_snapshot(self._game))

    def get_status(self) -> RunStatus:
        run = self._game.run
        return RunStatus(
            phase=run.phase,
            wave=run.wave,
            gold=run.gold,
            level=run.level,
            kill_count=run.statistics.kill_count,
            tick_count=run.statistics.elapsed_ticks,
            hero_health=float(run.battle.player.hero.health) if run.battle else None,
            wands=tuple(tuple(str(card) if card else None for card in deck.slots) for deck in run.decks),
            backpack=tuple(str(card) if card else None for card in run.backpack),
            offers=tuple(
                OfferInfo(kind=offer.category, id=offer.id, price=offer.price) if offer else None
                for offer in run.offers
            ),
            upgrade_choices=tuple(run.upgrade_choices),
        )

    def get_build_code(self) -> str:
        return codes.encode_build(extract_build(self._game.run))

    def compute_digest(self) -> str:
        """Return a hash of the whole state, comparable only within one release and one content."""
        return compute_digest(self._game.run)

    def buy_offer(self, offer_index: int, slot: tuple[int | None, int] | None = None) -> None:
        """Buy an offer. A card goes to `slot`, or by default to the backpack."""
        self._apply_command(commands.BuyOffer(offer_index, commands.SlotAddress(*slot) if slot else None))

    def move_card(self, source: tuple[int | None, int], target: tuple[int | None, int]) -> None:
        """Move the card in the slot `source` to the slot `target`, swapping it with any card there."""
        self._apply_command(commands.MoveCard(commands.SlotAddress(*source), commands.SlotAddress(*target)))

    def sell_card(self, slot: tuple[int | None, int]) -> None:
        self._apply_command(commands.SellCard(commands.SlotAddress(*slot)))

    def reroll_offers(self) -> None:
        self._apply_command(commands.RerollOffers())

    def start_wave(self) -> None:
        self._apply_command(commands.StartWave())

    def pick_upgrade(self, choice_index: int) -> None:
        self._apply_command(commands.PickUpgrade(choice_index))

    def advance_ticks(self, tick_count: int = 1, *, move: tuple[float, float] = (0, 0)) -> None:
        """Simulate `tick_count` ticks, or fewer if the battle ends. `move` has length 1 at full speed."""
        x, y = map(float, move)
        if not (isfinite(x) and isfinite(y)):
            raise UserError(f"move must be finite, got {move}")
        for _ in range(tick_count):
            self._apply_command(TickInput(x, y))
            if self._game.run.phase not in BATTLE_PHASES:
                break

    def execute_console_command(self, line: str) -> None:
        """Execute a command of the in-game console, such as `/gold 500`."""
        console = Console(_ConsoleHost(self._game))
        console.submit_line(line)
        if console.log[-1].kind == "error":
            raise UserError(f"{line}: {console.log[-1].text}")

    def play_waves(self, last_wave: int, *, bot: str = "skilled") -> None:
        """Let `bot` shop and fight until `last_wave` is over or the hero dies."""
        check_wave(last_wave)
        if bot not in BOTS:
            raise UserError(f"bot must be one of {', '.join(BOTS)}, got {bot!r}")
        # Reusing the bot keeps its random stream, so that several calls equal a single one.
        play_waves(self._game, self._bots.setdefault(bot, BOTS[bot](self._game.run.seed)), last_wave)

    def _apply_command(self, command: commands.Command) -> None:
        try:
            self._game.apply(command)
        except commands.CommandRejectedError as error:
            reason = self._game.catalog.text(error.key)
            raise UserError(f"command rejected in phase '{self._game.run.phase}': {reason}") from None


@dataclass(slots=True)
class _ConsoleHost:
    game: Game

    def apply(self, command: commands.Command) -> Events:
        return self.game.apply(command)


def _check_range(name: str, value: float, minimum: float, maximum: float) -> None:
    if not minimum <= value <= maximum:
        raise UserError(f"{name} must be between {minimum} and {maximum}, got {value}")


def _describe_shots(catalog: Catalog, shots: Sequence[Shot]) -> tuple[ShotInfo, ...]:
    return tuple(
        ShotInfo(
            card=catalog.cards.records[shot.card].id,
            element=catalog.elements.records[shot.element].id,
            statuses=tuple(
                name for name, bit in catalog.statuses.indices.items() if shot.statuses >> bit & 1
            ),
            damage=shot.damage,
            count=shot.projectile_count,
            speed=shot.speed,
            radius=shot.radius,
            lifetime=shot.lifetime,
            pierce=shot.pierce,
            bounce=shot.bounce,
            trigger=shot.trigger,
            payload=_describe_shots(catalog, shot.payload),
        )
        for shot in shots
    )


def _summarize_damage(meter: DamageMeter, seconds: float) -> DamageReport:
    return DamageReport(
        total=meter.total_damage,
        dps=meter.total_damage / seconds,
        by_card={entry.id: entry.damage for entry in meter.compute_breakdown("card")},
        by_status={entry.id: entry.damage for entry in meter.compute_breakdown("status")},
    )

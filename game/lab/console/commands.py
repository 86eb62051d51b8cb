"""The console commands. Each converts its arguments into a game command or a request to the app."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, get_args

from game.campaign import commands as c
from game.campaign.builds.builds import extract_build
from game.campaign.builds.codes import decode_build, encode_build
from game.campaign.cheats import MAX_GOLD, MAX_SPAWN_COUNT
from game.campaign.game import Game
from game.campaign.shop.inventory import find_empty_slot, iterate_cards
from game.campaign.state import MAX_WANDS
from game.content.records.builds import MAX_COPY_COUNT
from game.content.records.record import DAMAGE_TYPES, MAX_WAVE_NUMBER
from game.content.records.stats import STATS, Stat
from game.lab.console.arguments import (
    CARD_ARGUMENT,
    TOGGLE_ARGUMENT,
    ConsoleArgument,
    ConsoleSyntaxError,
    create_choice_argument,
    create_name_argument,
    create_number_argument,
    parse_number,
)
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.room import LabRoom
from game.sim.state.events import Events


class ConsoleHost(Protocol):
    """A `ReplayRecorder` or a `LabRoom`."""

    game: Game

    def apply(self, command: c.Command) -> Events: ...


class SpeedRequest(NamedTuple):
    """Requests that the app multiply the tick rate by `factor`."""

    factor: float


class ClipboardRequest(NamedTuple):
    """Requests that the app copy `text` to the clipboard."""

    text: str


AppRequest = SpeedRequest | ClipboardRequest


class ConsoleCommand(NamedTuple):
    handler: Callable[..., Any]
    """Called with the host and the arguments. May return a command, a request, or text to display."""
    arguments: tuple[ConsoleArgument, ...]
    requires_lab: bool | None
    """True if available only in the lab, False if only in a run, and None if in both."""


CONSOLE_COMMANDS: dict[str, ConsoleCommand] = {}


def register_command(
    command_name: str,
    handler: Callable[..., Any],
    *arguments: ConsoleArgument,
    requires_lab: bool | None = None,
) -> None:
    CONSOLE_COMMANDS[command_name] = ConsoleCommand(handler, arguments, requires_lab)


def _change_perk(host: ConsoleHost, perk: str, count_delta: int) -> c.Command:
    run = host.game.run
    if perk in host.game.catalog.passives.indices:
        return c.SetPerk(
            "passive", perk, min(max(run.passives.get(perk, 0) + count_delta, 0), MAX_COPY_COUNT)
        )
    return c.SetPerk("upgrade", perk, min(max(run.upgrades.get(perk, 0) + count_delta, 0), MAX_COPY_COUNT))


def _set_stat(host: ConsoleHost, stat: Stat, token: str | None) -> c.Command:
    limits = host.game.catalog.stats[stat]
    return c.SetStat(stat, None if token is None else parse_number(token, limits.min, limits.max))


def _add_card(host: ConsoleHost, card: str, wand_number: int | None) -> c.Command:
    """Return a command that adds `card` to the first empty slot of wand `wand_number`.

    If `wand_number` is None, use the active wand and fall back to the backpack.
    """
    run = host.game.run
    index = run.active_wand if wand_number is None else wand_number - 1
    if index < len(run.decks) and (empty_slot := find_empty_slot(run, [index])):
        return c.AddCard(card, empty_slot)
    if wand_number is not None:
        raise ConsoleSyntaxError("CONSOLE_NO_GAP", wand=wand_number)
    return c.AddCard(card)


def _remove_card(host: ConsoleHost, card: str) -> c.Command:
    return c.RemoveCard(
        next(address for address, card_instance in iterate_cards(host.game.run) if card_instance.id == card)
    )


def _apply_build_code(host: ConsoleHost, tokens: tuple[str, ...]) -> c.Command:
    return c.ApplyBuild(encode_build(decode_build(host.game.catalog, "".join(tokens))))


def _set_speed(host: ConsoleHost, factor: float) -> SpeedRequest:
    if factor != 1:
        host.apply(c.MarkAssisted())
    return SpeedRequest(factor)


def _format_stat(host: ConsoleHost, stat: Stat) -> str:
    battle = host.game.run.battle
    return f"{stat} = {(battle.player.stats if battle else host.game.stats)[stat]:.10g}"


def _set_resistance(lab_room: LabRoom, damage_type: str, percent: float) -> None:
    lab_room.configure_dummies(resistances=lab_room.dummy_config.resistances | {damage_type: percent / 100})


def _toggle_ai_pause(lab_room: LabRoom, is_enabled: bool | None) -> str:
    lab_room.is_ai_paused = _resolve_toggle(is_enabled, lab_room.is_ai_paused)
    return _format_toggle(lab_room, lab_room.is_ai_paused)


def _toggle_mortality(lab_room: LabRoom, is_enabled: bool | None) -> str:
    lab_room.configure_dummies(mortal=_resolve_toggle(is_enabled, lab_room.dummy_config.mortal))
    return _format_toggle(lab_room, lab_room.dummy_config.mortal)


def _toggle_god_mode(host: ConsoleHost, is_enabled: bool | None) -> str:
    host.apply(c.SetGodMode(_resolve_toggle(is_enabled, host.game.run.god_mode)))
    return _format_toggle(host, host.game.run.god_mode)


def _resolve_toggle(is_enabled: bool | None, was_enabled: bool) -> bool:
    return not was_enabled if is_enabled is None else is_enabled


def _format_toggle(host: ConsoleHost, is_enabled: bool) -> str:
    return host.game.catalog.text("CONSOLE_ON" if is_enabled else "CONSOLE_OFF")


def _create_dummy_argument(field: str, label: str) -> ConsoleArgument:
    field_info = DummyConfig.model_fields[field]
    return create_number_argument(
        label, field_info.metadata[0].ge, field_info.metadata[1].le, is_integer=field_info.annotation is int
    )


PERK_ARGUMENT = create_name_argument(
    "PERK", lambda game: [*game.catalog.passives.indices, *game.catalog.upgrades.indices]
)
OWNED_PERK_ARGUMENT = create_name_argument("PERK", lambda game: [*game.run.passives, *game.run.upgrades])
OWNED_CARD_ARGUMENT = create_name_argument(
    "CARD", lambda game: {card_instance.id for _, card_instance in iterate_cards(game.run)}
)
CORE_ARGUMENT = create_name_argument("CORE", lambda game: game.catalog.cores.indices)
STAT_ARGUMENT = create_name_argument("STAT", lambda _: STATS)
WAND_ARGUMENT = create_number_argument("WAND", 1, MAX_WANDS, is_integer=True)
COUNT_ARGUMENT = create_number_argument("COUNT", 1, MAX_COPY_COUNT, is_integer=True).make_optional(1)
RAW_ARGUMENT = ConsoleArgument("VALUE", lambda _, token: token)

register_command("add_perk", _change_perk, PERK_ARGUMENT, COUNT_ARGUMENT)
register_command(
    "remove_perk",
    lambda host, perk, count: _change_perk(host, perk, -count),
    OWNED_PERK_ARGUMENT,
    COUNT_ARGUMENT,
)
register_command("set_stat", _set_stat, STAT_ARGUMENT, RAW_ARGUMENT.make_optional())
register_command("stat", _format_stat, STAT_ARGUMENT)
register_command("add_card", _add_card, CARD_ARGUMENT, WAND_ARGUMENT.make_optional())
register_command("remove_card", _remove_card, OWNED_CARD_ARGUMENT)
register_command("add_core", lambda _, core: c.AddCore(core), CORE_ARGUMENT)
register_command("remove_core", lambda _, wand_number: c.RemoveCore(wand_number - 1), WAND_ARGUMENT)
register_command(
    "wand",
    lambda _, wand_number, core, cards: c.SetWand(wand_number - 1, core, cards),
    WAND_ARGUMENT,
    CORE_ARGUMENT,
    CARD_ARGUMENT._replace(is_variadic=True).make_optional(()),
)
register_command(
    "consumable",
    lambda _, consumable: c.SetConsumable(consumable),
    create_name_argument("CONSUMABLE", lambda game: game.catalog.consumables.indices).make_optional(),
)
register_command("build", _apply_build_code, RAW_ARGUMENT._replace(label="CODE", is_variadic=True))
register_command(
    "preset",
    lambda host, preset_id: c.ApplyBuild(encode_build(host.game.catalog.get_preset_build(preset_id))),
    create_name_argument("NAME", lambda game: game.catalog.presets.indices),
)
register_command("code", lambda host: ClipboardRequest(encode_build(extract_build(host.game.run))))
register_command(
    "health",
    lambda _, percent: c.SetHealth(percent / 100),
    create_number_argument("PERCENT", 1, 100).make_optional(100),
)
register_command(
    "spawn_enemy",
    lambda _, enemy, count: c.SpawnEnemy(enemy, count),
    create_name_argument("ENEMY", lambda game: game.catalog.enemies.indices),
    create_number_argument("COUNT", 1, MAX_SPAWN_COUNT, is_integer=True).make_optional(1),
)
register_command("kill_all", lambda _: c.KillAll())
register_command(
    "cleanse",
    lambda _, card: c.ClearStatuses(card),
    create_name_argument("CARD", lambda game: game.catalog.cards.indices).make_optional(),
)
register_command("god_mode", _toggle_god_mode, TOGGLE_ARGUMENT)
register_command("speed", _set_speed, create_number_argument("FACTOR", 0.05, 16).make_optional(1))

register_command(
    "gold",
    lambda _, gold: c.SetGold(gold),
    create_number_argument("AMOUNT", 0, MAX_GOLD, is_integer=True),
    requires_lab=False,
)
register_command(
    "wave",
    lambda _, wave: c.GoToWave(wave),
    create_number_argument("WAVE", 1, MAX_WAVE_NUMBER, is_integer=True),
    requires_lab=False,
)
register_command("end_wave", lambda _: c.EndWave(), requires_lab=False)

register_command(
    "dummies",
    lambda lab_room, value: lab_room.configure_dummies(count=value),
    _create_dummy_argument("count", "COUNT"),
    requires_lab=True,
)
register_command(
    "armour",
    lambda lab_room, value: lab_room.configure_dummies(armour=value),
    _create_dummy_argument("armour", "AMOUNT"),
    requires_lab=True,
)
register_command(
    "level",
    lambda lab_room, value: lab_room.configure_dummies(level=value),
    _create_dummy_argument("level", "WAVE"),
    requires_lab=True,
)
register_command(
    "distance",
    lambda lab_room, value: lab_room.configure_dummies(distance=value),
    _create_dummy_argument("distance", "PX"),
    requires_lab=True,
)
register_command(
    "resist",
    _set_resistance,
    create_choice_argument(DAMAGE_TYPES),
    create_number_argument("PERCENT", -1000, 100),
    requires_lab=True,
)
register_command(
    "behaviour",
    lambda lab_room, behaviour: lab_room.configure_dummies(behaviour=behaviour),
    create_choice_argument(get_args(DummyConfig.model_fields["behaviour"].annotation)),
    requires_lab=True,
)
register_command("mortal", _toggle_mortality, TOGGLE_ARGUMENT, requires_lab=True)
register_command("pause_ai", _toggle_ai_pause, TOGGLE_ARGUMENT, requires_lab=True)
register_command("reset", LabRoom.reset, requires_lab=True)

"""The stored key of each command, and commands as JSON values."""

from game.campaign import commands
from game.campaign.commands import Command
from game.campaign.persistence.validation import check_numbers
from game.core.schema import JsonObject, deserialize, serialize
from game.sim.state.tick_context import TickInput

MAX_COMMAND_NUMBER = 1e9
TICK_KEY, START_WAVE_KEY = "Steer", "StartWave"

COMMAND_TYPES: dict[str, type[Command]] = {
    TICK_KEY: TickInput,
    START_WAVE_KEY: commands.StartWave,
    "Buy": commands.BuyOffer,
    "BuyTwin": commands.BuyDuplicate,
    "Move": commands.MoveCard,
    "Combine": commands.CombineCards,
    "Tune": commands.SetCardParameters,
    "Undo": commands.Undo,
    "Sell": commands.SellCard,
    "Lock": commands.ToggleOfferLock,
    "Reroll": commands.RerollOffers,
    "SelectWand": commands.SelectWand,
    "PickUpgrade": commands.PickUpgrade,
    "Retry": commands.RetryWave,
    "GoEndless": commands.StartEndless,
    "SetDifficulty": commands.SetDifficulty,
    "SetPerk": commands.SetPerk,
    "SetStat": commands.SetStat,
    "AddCard": commands.AddCard,
    "AddTwin": commands.AddDuplicate,
    "RemoveCard": commands.RemoveCard,
    "AddCore": commands.AddCore,
    "SetWand": commands.SetWand,
    "RemoveCore": commands.RemoveCore,
    "SetConsumable": commands.SetConsumable,
    "WearBuild": commands.ApplyBuild,
    "SetHealth": commands.SetHealth,
    "SpawnEnemy": commands.SpawnEnemy,
    "KillAll": commands.KillAll,
    "Cleanse": commands.ClearStatuses,
    "EndWave": commands.EndWave,
    "SetGold": commands.SetGold,
    "GodMode": commands.SetGodMode,
    "GoToWave": commands.GoToWave,
    "Unrank": commands.MarkAssisted,
}
"""Replays store these keys, so they must never change."""
COMMAND_KEYS = {command_type: key for key, command_type in COMMAND_TYPES.items()}
TICK_DEFAULTS = {key: repr(value) for key, value in serialize(TickInput()).items()}


def serialize_command(command: Command) -> tuple[str, JsonObject]:
    """Return the command's key and its fields. A tick omits the fields that are at their defaults."""
    defaults = TICK_DEFAULTS if isinstance(command, TickInput) else {}
    # Compare by `repr`, because -0.0 equals 0.0 but produces a different digest.
    values = {key: value for key, value in serialize(command).items() if repr(value) != defaults.get(key)}
    return COMMAND_KEYS[type(command)], values


def deserialize_command(key: str, values: JsonObject) -> Command:
    """Return the command with the stored `key` and field `values`. Raises `ValueError` if invalid."""
    if key not in COMMAND_TYPES:
        raise ValueError(f"unknown command '{key}'")
    command: Command = deserialize(COMMAND_TYPES[key], values)
    check_numbers(command, MAX_COMMAND_NUMBER, key)
    return command

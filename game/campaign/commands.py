"""The commands that a player, a bot or a replay can apply to a run."""

from dataclasses import dataclass
from typing import Annotated, Literal

from game.content.records.stats import Stat
from game.core.schema import stored_as
from game.sim.state.tick_context import TickInput


@dataclass(frozen=True, slots=True)
class SlotAddress:
    """A slot of a wand, or of the backpack when `wand_index` is None."""

    wand_index: Annotated[int | None, stored_as("wand")]
    slot_index: Annotated[int, stored_as("slot")]


@dataclass(frozen=True, slots=True)
class BuyOffer:
    offer_index: Annotated[int, stored_as("offer")]
    target: Annotated[SlotAddress | None, stored_as("to")] = None
    """Destination slot of a card (default: the backpack). For a fourth core, the wand to replace."""


@dataclass(frozen=True, slots=True)
class BuyDuplicate:
    """Buys a card and merges it into the equal card at `target`, raising its tier by one."""

    offer_index: Annotated[int, stored_as("offer")]
    target: Annotated[SlotAddress, stored_as("target")]


@dataclass(frozen=True, slots=True)
class MoveCard:
    source: Annotated[SlotAddress, stored_as("source")]
    target: Annotated[SlotAddress, stored_as("target")]
    should_insert: Annotated[bool, stored_as("insert")] = False
    """If `target` is occupied, shift its card along the row instead of swapping."""


@dataclass(frozen=True, slots=True)
class CombineCards:
    """Merges two equal cards into one card of the next tier at `target`."""

    source: Annotated[SlotAddress, stored_as("source")]
    target: Annotated[SlotAddress, stored_as("target")]


@dataclass(frozen=True, slots=True)
class SetCardParameters:
    """Sets a register card's parameters."""

    address: Annotated[SlotAddress, stored_as("place")]
    parameters: Annotated[tuple[str, ...], stored_as("parameters")]


@dataclass(frozen=True, slots=True)
class Undo:
    pass


@dataclass(frozen=True, slots=True)
class SellCard:
    address: Annotated[SlotAddress, stored_as("place")]


@dataclass(frozen=True, slots=True)
class ToggleOfferLock:
    offer_index: Annotated[int, stored_as("offer")]


@dataclass(frozen=True, slots=True)
class RerollOffers:
    pass


@dataclass(frozen=True, slots=True)
class SelectWand:
    wand_index: Annotated[int, stored_as("wand")]


@dataclass(frozen=True, slots=True)
class StartWave:
    pass


@dataclass(frozen=True, slots=True)
class PickUpgrade:
    choice_index: Annotated[int, stored_as("choice")]


@dataclass(frozen=True, slots=True)
class RetryWave:
    pass


@dataclass(frozen=True, slots=True)
class StartEndless:
    pass


@dataclass(frozen=True, slots=True)
class SetDifficulty:
    difficulty: Annotated[str, stored_as("difficulty")]


@dataclass(frozen=True, slots=True)
class SetPerk:
    kind: Annotated[Literal["passive", "upgrade"], stored_as("kind")]
    id: Annotated[str, stored_as("id")]
    count: Annotated[int, stored_as("count")]
    """The new number of copies. `max_stack` is ignored."""


@dataclass(frozen=True, slots=True)
class SetStat:
    stat: Annotated[Stat, stored_as("stat")]
    value: Annotated[float | None, stored_as("value")]
    """None removes the override, so the stat is computed from the hero's perks again."""


@dataclass(frozen=True, slots=True)
class AddCard:
    card: Annotated[str, stored_as("card")]
    """A card token, such as `pebble`, `pebble@2` or `set:r1:3`."""
    target: Annotated[SlotAddress | None, stored_as("to")] = None
    """Destination slot. None selects the backpack."""


@dataclass(frozen=True, slots=True)
class AddDuplicate:
    """Merges a new card into the equal card at `target`."""

    card: Annotated[str, stored_as("card")]
    target: Annotated[SlotAddress, stored_as("target")]


@dataclass(frozen=True, slots=True)
class RemoveCard:
    address: Annotated[SlotAddress, stored_as("place")]


@dataclass(frozen=True, slots=True)
class AddCore:
    core: Annotated[str, stored_as("core")]
    replaced_index: Annotated[int | None, stored_as("replacing")] = None
    """Index of the wand that a fourth core replaces. None selects the active wand."""


@dataclass(frozen=True, slots=True)
class SetWand:
    wand_index: Annotated[int, stored_as("wand")]
    core: Annotated[str, stored_as("core")]
    cards: Annotated[tuple[str, ...], stored_as("cards")]


@dataclass(frozen=True, slots=True)
class RemoveCore:
    wand_index: Annotated[int, stored_as("wand")]


@dataclass(frozen=True, slots=True)
class SetConsumable:
    id: Annotated[str | None, stored_as("id")]


@dataclass(frozen=True, slots=True)
class ApplyBuild:
    code: Annotated[str, stored_as("code")]


@dataclass(frozen=True, slots=True)
class SetGold:
    gold: Annotated[int, stored_as("gold")]


@dataclass(frozen=True, slots=True)
class SetHealth:
    fraction: Annotated[float, stored_as("share")]


@dataclass(frozen=True, slots=True)
class SetGodMode:
    is_enabled: Annotated[bool, stored_as("on")]


@dataclass(frozen=True, slots=True)
class SpawnEnemy:
    id: Annotated[str, stored_as("id")]
    count: Annotated[int, stored_as("count")] = 1


@dataclass(frozen=True, slots=True)
class KillAll:
    pass


@dataclass(frozen=True, slots=True)
class ClearStatuses:
    """Removes statuses from every enemy."""

    card: Annotated[str | None, stored_as("card")] = None
    """If set, only the statuses applied by this card are removed."""


@dataclass(frozen=True, slots=True)
class EndWave:
    pass


@dataclass(frozen=True, slots=True)
class GoToWave:
    """Jumps to the shop that precedes `wave`."""

    wave: Annotated[int, stored_as("wave")]


@dataclass(frozen=True, slots=True)
class MarkAssisted:
    """Marks the run as assisted, for assistance that the rules cannot detect, such as slow motion."""


BuildCheat = (
    SetPerk
    | SetStat
    | AddCard
    | AddDuplicate
    | RemoveCard
    | AddCore
    | SetWand
    | RemoveCore
    | SetConsumable
    | ApplyBuild
)
BattleCheat = SetHealth | SpawnEnemy | KillAll | ClearStatuses | EndWave
Cheat = BuildCheat | BattleCheat | SetGold | SetGodMode | GoToWave | MarkAssisted
"""Commands available to the console and the lab. Each marks the run as assisted."""

Command = (
    TickInput
    | BuyOffer
    | BuyDuplicate
    | MoveCard
    | CombineCards
    | SetCardParameters
    | Undo
    | SellCard
    | ToggleOfferLock
    | RerollOffers
    | SelectWand
    | StartWave
    | PickUpgrade
    | RetryWave
    | StartEndless
    | SetDifficulty
    | Cheat
)


class CommandRejectedError(Exception):
    """The command is invalid in the current state. The run is unchanged."""

    def __init__(self, key: str = "REFUSED_NOT_NOW") -> None:
        super().__init__(key)
        self.key = key
        """The translation key of the reason."""

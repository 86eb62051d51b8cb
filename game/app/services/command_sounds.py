"""Maps each command type to the subject of its interface sound."""

from game.campaign import commands
from game.sim.state.tick_context import TickInput

SOUND_SUBJECTS: dict[type[commands.Command], str] = {
    TickInput: "steer",
    commands.BuyOffer: "buy",
    commands.BuyDuplicate: "combine",
    commands.MoveCard: "move",
    commands.CombineCards: "combine",
    commands.SetCardParameters: "tune",
    commands.Undo: "undo",
    commands.SellCard: "sell",
    commands.ToggleOfferLock: "lock",
    commands.RerollOffers: "reroll",
    commands.SelectWand: "selectwand",
    commands.StartWave: "startwave",
    commands.PickUpgrade: "pickupgrade",
    commands.RetryWave: "retry",
    commands.StartEndless: "goendless",
    commands.SetDifficulty: "setdifficulty",
    commands.SetPerk: "setperk",
    commands.SetStat: "setstat",
    commands.AddCard: "move",
    commands.AddDuplicate: "combine",
    commands.RemoveCard: "removecard",
    commands.AddCore: "addcore",
    commands.SetWand: "setwand",
    commands.RemoveCore: "removecore",
    commands.SetConsumable: "setconsumable",
    commands.ApplyBuild: "wearbuild",
    commands.SetHealth: "sethealth",
    commands.SpawnEnemy: "spawnenemy",
    commands.KillAll: "killall",
    commands.ClearStatuses: "cleanse",
    commands.EndWave: "endwave",
    commands.SetGold: "setgold",
    commands.SetGodMode: "godmode",
    commands.GoToWave: "gotowave",
    commands.MarkAssisted: "unrank",
}
"""Sound bindings in mods refer to these values, so they must not change."""


def get_sound_subject(command: commands.Command) -> str:
    """Return the subject of the `interface` signal for `command`."""
    return SOUND_SUBJECTS[type(command)]

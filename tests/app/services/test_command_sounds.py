from typing import get_args

from game.app.services.command_sounds import SOUND_SUBJECTS, get_sound_subject
from game.campaign import commands

SLOT = commands.SlotAddress(0, 0)


def test_every_command_type_has_sound_subject():
    assert SOUND_SUBJECTS.keys() == set(get_args(commands.Command))


def test_documented_sound_subjects_keep_their_ids():
    expected_subjects = {
        commands.BuyOffer(0): "buy",
        commands.SellCard(SLOT): "sell",
        commands.RerollOffers(): "reroll",
        commands.ToggleOfferLock(0): "lock",
        commands.MoveCard(SLOT, SLOT): "move",
        commands.AddCard("pebble"): "move",
        commands.CombineCards(SLOT, SLOT): "combine",
        commands.BuyDuplicate(0, SLOT): "combine",
        commands.AddDuplicate("pebble", SLOT): "combine",
        commands.Undo(): "undo",
        commands.SetCardParameters(SLOT, ()): "tune",
        commands.PickUpgrade(0): "pickupgrade",
        commands.StartWave(): "startwave",
        commands.SelectWand(0): "selectwand",
        commands.RetryWave(): "retry",
        commands.StartEndless(): "goendless",
    }
    assert {command: get_sound_subject(command) for command in expected_subjects} == expected_subjects

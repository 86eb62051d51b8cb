"""Requests that a screen can return to the app, in addition to run commands."""

from pathlib import Path
from typing import Literal, NamedTuple

from game.campaign.commands import Command
from game.campaign.game import RunConfig
from game.content.records.settings import Settings
from game.lab.replay.recorded_waves import RecordedWave
from game.lab.sandbox.dummies import DummyConfig
from game.ui.screen_id import ScreenId

LabRequest = Literal["bench", "room", "paste_code", "pause_ai", "reset"]
RunRequest = Literal["pick_rest", "give_up", "end_run"]
Navigation = (
    ScreenId | LabRequest | RunRequest | Literal["begin", "continue", "copy_code", "back", "to_title", "quit"]
)
"""A `ScreenId` opens that menu, or the lab."""


class WatchReplay(NamedTuple):
    replay_path: Path


Request = Command | Navigation | RunConfig | Settings | DummyConfig | WatchReplay | RecordedWave | None

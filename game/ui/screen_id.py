"""The id of every screen. The command line imports this module, so it uses only the standard library."""

from enum import StrEnum


class ScreenId(StrEnum):
    """The values are the names that `potato shot` accepts, and must not change."""

    TITLE = "title"
    HEROES = "heroes"
    CODEX = "codex"
    HELP = "help"
    RECORDS = "records"
    SETTINGS = "settings"
    SHOP = "shop"
    WAVE = "wave"
    UPGRADE = "upgrade"
    PAUSE = "pause"
    DIED = "died"
    CLEARED = "cleared"
    LAB = "lab"
    WORKBENCH = "workbench"
    CONSOLE = "console"
    REPLAY = "replay"
    GIVEN_UP = "given_up"
    REPLAY_WAVES = "replay_waves"

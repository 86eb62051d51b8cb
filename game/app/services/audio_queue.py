"""Collects the audio commands of one frame and sends them to the mixer process."""

from collections.abc import Collection, Iterable
from math import log10
from pathlib import Path

from game.audio.commands import BusGain, Command, ModSounds, Play
from game.audio.mix import load_bus_gains
from game.audio.speaker import Speaker
from game.content.catalog import Catalog
from game.content.records.settings import Settings
lazy from game.audio.mod_sounds import load_mod_sounds

VOLUME_EPSILON = 1e-5
"""Keeps the logarithm of a volume of 0 finite."""
POINTER_SUBJECTS = {"click", "hover"}


class AudioQueue:
    def __init__(self) -> None:
        self.speaker: Speaker | None = None
        self.commands: list[Command] = []
        self.mod_sound_buses: dict[str, str] = {}
        """The bus of each sound that a mod defines, by sound name."""
        self._sent_soundtrack: list[Command] = []

    def load_mod_sounds(self, files: Iterable[Path]) -> None:
        """Validate `files` and queue them for the mixer.

        Raises `UserError` for an invalid file, since the mixer process cannot report one.
        """
        paths = tuple(file.absolute() for file in files)
        sources = load_mod_sounds(paths, load_bus_gains())
        self.mod_sound_buses = {name: source.sound.bus for name, source in sources.items()}
        self.commands.append(ModSounds(paths))

    def queue_bus_gains(self, settings: Settings) -> None:
        base_gains = load_bus_gains()
        volumes_by_bus = {
            "master": settings.master_volume,
            "bgm": settings.music_volume,
            "sfx": settings.effects_volume,
            "ui": settings.interface_volume,
            "ambience": settings.ambience_volume,
        }
        for bus, volume in volumes_by_bus.items():
            # The amplitude is the square of `volume`, which is closer to perceived loudness.
            self.commands.append(BusGain(bus, base_gains[bus] + 40 * log10(volume + VOLUME_EPSILON)))

    def queue_interface_sounds(self, catalog: Catalog, subjects: set[str]) -> None:
        """Queue the sounds of `subjects`. `POINTER_SUBJECTS` play only if no other subject has a sound."""
        if not subjects:
            return
        commands = _build_play_commands(catalog, subjects - POINTER_SUBJECTS)
        self.commands += commands or _build_play_commands(catalog, subjects & POINTER_SUBJECTS)

    def queue_soundtrack(self, commands: list[Command]) -> None:
        """Queue `commands` if they differ from the previous ones, since each send wakes a thread."""
        if commands != self._sent_soundtrack:
            self.commands += commands
            self._sent_soundtrack = commands

    def flush_commands(self) -> None:
        """Send `commands` to `speaker`, or discard them if it is None."""
        if self.speaker:
            self.speaker.send(self.commands)
        if not self.speaker:
            self._sent_soundtrack = []
        self.commands = []


def _build_play_commands(catalog: Catalog, subjects: Collection[str]) -> list[Play]:
    return [
        Play(binding.sound)
        for binding in catalog.bindings_by_signal["interface"]
        if binding.sound and any(map(binding.matches_subject, subjects))
    ]

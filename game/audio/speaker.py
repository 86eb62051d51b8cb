"""The game's client of the mixer process. It has no slow imports and never blocks a frame."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Condition, Thread
from typing import IO, Self

from game.audio.commands import BusGain, Command, Play
from game.audio.paths import AUDIO_BUILD_DIRECTORY, MIX_FILE
from game.core.paths import IMPORT_ROOT

MAX_BACKLOG = 1000
"""The number of queued commands above which the backlog is coalesced, if the mixer stops reading."""


class Speaker:
    """Starts the mixer in a child process. If that cannot play or exits, the game runs without sound."""

    def __init__(
        self,
        build_directory: Path = AUDIO_BUILD_DIRECTORY,
        mix_file: Path = MIX_FILE,
        log: IO[bytes] | None = None,
    ) -> None:
        """`log` is an open file for the child's errors: no device, unknown names and buffer underruns."""
        self._backlog: list[Command] = []
        self._condition = Condition()
        self._child = _start_child(build_directory, mix_file, log)
        self._is_open = self._child is not None
        if self._child:
            # A write to a full pipe blocks, so a dedicated thread does the writing.
            Thread(
                target=self._forward_commands, args=(self._child.stdin,), name="speaker", daemon=True
            ).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        """The id of the mixer process, or None if it is not running."""
        return self._child.pid if self._child and self._child.poll() is None else None

    def send(self, commands: Sequence[Command]) -> None:
        with self._condition:
            if self._is_open and commands:
                if len(self._backlog) > MAX_BACKLOG:
                    self._backlog = _coalesce_commands(self._backlog)
                self._backlog += commands
                self._condition.notify()

    def close(self) -> None:
        with self._condition:
            self._is_open = False
            self._condition.notify()
        if self._child:
            # The child has no state to save, and killing also ends a hung process.
            self._child.kill()
            self._child.wait()

    def _forward_commands(self, pipe: IO[bytes]) -> None:
        try:
            with suppress(OSError), pipe:
                while commands := self._take_backlog():
                    pipe.write(pickle.dumps(commands))
                    pipe.flush()
        finally:
            self._is_open = False

    def _take_backlog(self) -> list[Command]:
        """Block until commands are queued and return them. Return an empty list after `close`."""
        with self._condition:
            self._condition.wait_for(lambda: self._backlog or not self._is_open)
            commands, self._backlog = self._backlog, []
            return commands if self._is_open else []


def _start_child(
    build_directory: Path, mix_file: Path, log: IO[bytes] | None
) -> subprocess.Popen[bytes] | None:
    try:
        return subprocess.Popen(
            [sys.executable, "-m", "game.audio.mixer_process", build_directory.resolve(), mix_file.resolve()],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log or subprocess.DEVNULL,
            # Makes `-m` find this package, and not a `game` directory in the user's working directory.
            cwd=IMPORT_ROOT,
            # The mixer's matrix products are small, and idle BLAS threads busy-wait.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except OSError:
        return None


def _coalesce_commands(commands: list[Command]) -> list[Command]:
    """Drop `Play` commands, which are outdated, and retain the latest command for each setting."""
    latest_commands: dict[object, Command] = {}
    for command in commands:
        if not isinstance(command, Play):
            setting_key = command.bus if isinstance(command, BusGain) else type(command)
            latest_commands.pop(setting_key, None)
            latest_commands[setting_key] = command
    return list(latest_commands.values())

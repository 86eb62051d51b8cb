"""The mixer's own process: `python -m game.audio.mixer_process BUILT MIX_FILE`. It reads commands on stdin.

In a thread of the game, the mixer would wait for the interpreter lock after every numpy call.
"""

import os
import pickle
import signal
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from game.audio.commands import Command, ModSounds
from game.audio.device import AudioDevice
from game.audio.mixer import Mixer
from game.audio.sound_buffer import SoundBuffer
from game.audio.units import seconds_to_frames
from game.core.errors import UserError

QUEUE_FRAMES = seconds_to_frames(0.04)
"""The output buffer size. A larger value tolerates longer stalls and adds latency."""

POLL_INTERVAL_SECONDS = 0.004
SWITCH_INTERVAL_SECONDS = 0.0002
"""The maximum time that the mixer waits for the interpreter lock while mod sounds are rendered."""


class _ModSoundLoader:
    """Renders the sounds of mods in a thread, so that playback continues meanwhile."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer, self._executor = mixer, ThreadPoolExecutor(1)
        self._pending: Future[dict[str, SoundBuffer]] | None = None

    def start_rendering(self, files: tuple[Path, ...]) -> None:
        """Start rendering `files`, superseding any earlier request."""
        if self._pending:
            self._pending.cancel()
        self._pending = self._executor.submit(self._mixer.render_mod_sounds, files)

    def poll_result(self) -> None:
        if (pending := self._pending) and pending.done():
            self._pending = None
            try:
                self._mixer.set_mod_sounds(pending.result())
            except UserError as error:
                print(error, file=sys.stderr)


def main(build_directory: Path, mix_file: Path) -> None:
    # SIGINT reaches the whole process group. The game handles it, and the pipe closes when the game exits.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    command_queue: SimpleQueue[list[Command]] = SimpleQueue()
    Thread(target=_read_commands, args=(command_queue,), daemon=True).start()
    try:
        _run_playback_loop(
            AudioDevice(), Mixer(build_directory, mix_file, seed=time.time_ns()), command_queue
        )
    except UserError as error:
        sys.exit(str(error))


def _read_commands(command_queue: SimpleQueue[list[Command]]) -> None:
    """Put commands from stdin into `command_queue`, and exit the process when the pipe closes.

    The operating system closes the pipe however the game exits.
    """
    try:
        # Use a separate reader: Python aborts if it shuts down while a thread is blocked on sys.stdin.
        pipe = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
        while True:
            command_queue.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _run_playback_loop(device: AudioDevice, mixer: Mixer, command_queue: SimpleQueue[list[Command]]) -> None:
    is_playing, loader = False, _ModSoundLoader(mixer)
    while True:
        for _ in range(command_queue.qsize()):
            _apply_commands(mixer, loader, command_queue.get())
        loader.poll_result()
        while (queued_frames := device.queued_frames) < QUEUE_FRAMES:
            if is_playing and not queued_frames:
                print("the queue ran dry", file=sys.stderr)
            device.queue_block(mixer.render_block())
        is_playing = True
        time.sleep(POLL_INTERVAL_SECONDS)


def _apply_commands(mixer: Mixer, loader: _ModSoundLoader, commands: list[Command]) -> None:
    for command in commands:
        try:
            if isinstance(command, ModSounds):
                loader.start_rendering(command.files)
            else:
                mixer.apply(command)
        except UserError as error:
            print(error, file=sys.stderr)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

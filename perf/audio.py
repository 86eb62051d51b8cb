"""Times mixer blocks, then counts buffer underruns while the main loop is busy."""

import os
from collections.abc import Callable
from tempfile import TemporaryFile
from time import perf_counter, sleep, thread_time

import click
import numpy as np

from game.audio.commands import Ambience, Command, Layers, Music, Play, Snapshot
from game.audio.index import read_names
from game.audio.mixer import Mixer
from game.audio.speaker import Speaker
from game.core.clock import TICK_SECONDS
from game.core.random import RandomStream

BLOCK_COUNT, PLAYS_PER_FRAME = 1000, 20
BATTLE_COMMANDS: list[Command] = [Layers(3), Music("boss"), Ambience("core")]
SOUNDS = sorted(read_names().sounds)


def print_timings(name: str, seconds: list[float]) -> None:
    median_ms, p99_ms, max_ms = np.percentile(seconds, (50, 99, 100)) * 1e3
    click.echo(
        f"{name:<38}median {median_ms:6.3f}   99% {p99_ms:6.3f}   worst {max_ms:6.3f} ms   of {len(seconds)}"
    )


def create_play_commands(rng: RandomStream) -> list[Command]:
    positions = rng.sample_uniform(2 * PLAYS_PER_FRAME, -600, 600).reshape(-1, 2).tolist()
    return [Play(rng.choose_item(SOUNDS), (x, y)) for x, y in positions]


def time_blocks(name: str, setup: list[Command], get_block_commands: Callable[[], list[Command]]) -> None:
    mixer, seconds = Mixer(), []
    for command in setup:
        mixer.apply(command)
    for _ in range(BLOCK_COUNT):
        commands = get_block_commands()
        start_time = thread_time()
        for command in commands:
            mixer.apply(command)
        mixer.render_block()
        seconds.append(thread_time() - start_time)
    print_timings(f"10 ms block, {name}", seconds)


def count_underruns(seconds: float, rng: RandomStream) -> None:
    with TemporaryFile("a+b") as log:

        def read_log() -> bytes:
            log.seek(0)
            return log.read()

        start_time = perf_counter()
        with Speaker(log=log) as speaker:
            click.echo(f"Speaker() returned in {(perf_counter() - start_time) * 1e3:.1f} ms")
            # The child process only reports errors, so request an unknown sound to detect that it is running.
            speaker.send([Play("are_you_there"), *BATTLE_COMMANDS])
            while speaker.pid and b"are_you_there" not in read_log():
                sleep(0.01)
            click.echo(f"the mixer was playing after {perf_counter() - start_time:.2f} s")
            send_durations = run_busy_loop(speaker, seconds, rng)
            if not speaker.pid:
                raise click.ClickException(f"the mixer stopped: {read_log().decode(errors='replace')}")
        print_timings(f"send of {PLAYS_PER_FRAME} sounds", send_durations)
        click.echo(f"the queue ran dry {read_log().count(b'ran dry')} times in {seconds:g} s")


def run_busy_loop(speaker: Speaker, seconds: float, rng: RandomStream) -> list[float]:
    """Busy-wait between frames while holding the GIL, and return the duration of each send.

    The music changes every 5 s.
    """
    send_durations = []
    for frame in range(1, round(seconds / TICK_SECONDS) + 1):
        commands = create_play_commands(rng)
        if frame % 300 == 0:
            commands.append(Music("battle" if frame % 600 else "boss"))
        start_time = perf_counter()
        speaker.send(commands)
        send_durations.append(perf_counter() - start_time)
        while perf_counter() < start_time + TICK_SECONDS:
            pass
    return send_durations


@click.command(help=__doc__)
@click.option("--seconds", default=20.0, type=click.FloatRange(min=1), help="How long the main loop runs.")
@click.option("--driver", default="dummy", help="SDL's audio driver. Name a real one to listen.")
@click.option("--seed", default=0)
def main(seconds: float, driver: str, seed: int) -> None:
    os.environ["SDL_AUDIODRIVER"] = driver
    rng = RandomStream(seed, "audio")
    time_blocks("silence", [], list)
    time_blocks("3 layers, ambience", BATTLE_COMMANDS, list)
    time_blocks("and 32 voices", BATTLE_COMMANDS, lambda: create_play_commands(rng))
    time_blocks(
        "and a low-pass", [*BATTLE_COMMANDS, Snapshot("underwater")], lambda: create_play_commands(rng)
    )
    count_underruns(seconds, rng)


if __name__ == "__main__":
    main()

"""Tests with real mixer processes, on SDL drivers that need no hardware.

Timeouts only turn a hang into a failure.
"""

import os
import signal
import subprocess
import sys
import time
from threading import Thread

import numpy as np
import pytest

from game.audio.commands import BusGain, Music, Play
from game.audio.speaker import MAX_BACKLOG, Speaker
from game.audio.units import seconds_to_frames
from tests.audio.tones import OTHER_HZ, measure_level_db

TIMEOUT_SECONDS = 30
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture(autouse=True)
def _dummy_audio_driver(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.fixture
def log_path(tmp_path):
    return tmp_path / "log.txt"


@pytest.fixture
def speaker_factory(tones_directory, log_path):
    with log_path.open("wb") as file:
        yield lambda: Speaker(tones_directory, log=file)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def overfill_pipe(speaker):
    """Send commands to `speaker` that total many times the pipe's capacity."""

    def send_commands():
        for frame in range(500):
            speaker.send([Play("spatial", (frame, index)) for index in range(50)])

    sender_thread = Thread(target=send_commands, daemon=True)
    sender_thread.start()
    sender_thread.join(TIMEOUT_SECONDS)
    assert not sender_thread.is_alive()


def test_speaker_plays_commands_and_logs_invalid_command(speaker_factory, log_path, tmp_path, monkeypatch):
    recording = tmp_path / "device.raw"
    recording.touch()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(recording))

    def is_tone_recorded():
        samples = np.fromfile(recording, np.float32, recording.stat().st_size // 8 * 2).reshape(-1, 2)
        sample_times = np.arange(0.01, len(samples) / seconds_to_frames(1) - 0.01, 0.01)
        return any(
            abs(measure_level_db(samples, OTHER_HZ, time_seconds, 0.01)[0] + 16) < 0.3
            for time_seconds in sample_times
        )

    with speaker_factory() as speaker:
        speaker.send([Play("nothing"), BusGain("master", -10), Music("once")])
        wait_until(is_tone_recorded)
    assert "unknown sound 'nothing'" in log_path.read_text()
    assert speaker.pid is None


def test_speaker_send_succeeds_without_audio_device(speaker_factory, log_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    with speaker_factory() as speaker:
        wait_until(lambda: speaker.pid is None)
        overfill_pipe(speaker)
    assert log_path.read_text().startswith("no sound device: ")
    assert "Traceback" not in log_path.read_text()


def test_speaker_send_succeeds_after_spawn_failure(speaker_factory, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no_python"))
    with speaker_factory() as speaker:
        overfill_pipe(speaker)
        assert speaker.pid is None


@posix_only
def test_speaker_send_succeeds_after_mixer_process_exits(speaker_factory, log_path):
    with speaker_factory() as speaker:
        speaker.send([Play("nothing")])
        wait_until(lambda: "nothing" in log_path.read_text())
        os.kill(speaker.pid, signal.SIGKILL)
        overfill_pipe(speaker)
        wait_until(lambda: speaker.pid is None)
    overfill_pipe(speaker)
    speaker.close()
    assert (speaker.pid, speaker._child.returncode) == (None, -signal.SIGKILL)
    assert len(speaker._backlog) < 2 * MAX_BACKLOG


@posix_only
def test_stalled_mixer_does_not_block_and_receives_latest_state(speaker_factory, log_path):
    with speaker_factory() as speaker:
        os.kill(speaker.pid, signal.SIGSTOP)
        overfill_pipe(speaker)
        speaker.send([Music("newest")])
        overfill_pipe(speaker)
        assert len(speaker._backlog) < 2 * MAX_BACKLOG
        os.kill(speaker.pid, signal.SIGCONT)
        wait_until(lambda: "unknown tune 'newest'" in log_path.read_text())
        os.kill(speaker.pid, signal.SIGSTOP)
    assert speaker.pid is None


def test_speaker_start_is_non_blocking_and_skips_heavy_imports(tmp_path):
    """The stub mixer process never writes any output."""
    program_source = """
import subprocess, sys
from game.audio.speaker import Speaker
popen = subprocess.Popen
subprocess.Popen = lambda _, **options: popen([sys.executable, "-c", "input()"], **options)
Speaker().close()
print(*sys.modules)
"""
    modules = set(
        subprocess.check_output(
            [sys.executable, "-c", program_source], text=True, timeout=TIMEOUT_SECONDS
        ).split()
    )
    assert "game.audio.speaker" in modules
    assert not modules & {"numpy", "pydantic", "sdl2", "soundfile"}


@pytest.mark.parametrize("exit_mode", ["killed", "returns"])
def test_mixer_process_exits_with_parent(tones_directory, exit_mode):
    """The child logs to the parent's stdout, so that pipe stays open until both have exited."""
    program_source = """
import pathlib, sys
from game.audio.commands import Play
from game.audio.speaker import Speaker
speaker = Speaker(pathlib.Path(sys.argv[1]), log=sys.stdout.buffer)
speaker.send([Play("nothing")])
sys.stdin.read()
"""
    parent = subprocess.Popen(
        [sys.executable, "-c", program_source, tones_directory], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert any(b"unknown sound" in line for line in parent.stdout)
    if exit_mode == "killed":
        parent.kill()
    output, _ = parent.communicate(timeout=TIMEOUT_SECONDS)
    assert b"Traceback" not in output
    assert (parent.returncode == 0) == (exit_mode == "returns")

"""Tests of the game in a real window under Xvfb, driven by X11 key and mouse events."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import cached_property
from itertools import cycle
from pathlib import Path

import pytest

from game.campaign.commands import SlotAddress
from tests.support import write_mod

TIMEOUT_SECONDS = 45
KEY_HOLD_TICKS = 54
SHORT_WAVE = {
    "wave_num": 1,
    "duration_sec": 20,
    "clear_condition": "kill_all",
    "spawn_groups": [{"enemy_id": "aphid", "count": 12, "spawn_mode": "cluster"}],
}
"""A first wave that ends as soon as its enemies are dead, since a window plays in real time."""
OPENBOX_CONFIG = "<openbox_config><theme><animateIconify>no</animateIconify></theme></openbox_config>"
"""Disables the restore animation, during which a click would miss the window."""


@pytest.fixture(scope="module")
def x_server(request, tmp_path_factory):
    if missing_tools := [tool for tool in ("Xvfb", "xdotool", "openbox") if not shutil.which(tool)]:
        pytest.skip(f"needs {', '.join(missing_tools)}")
    size = getattr(request, "param", "1400x900")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        variables = {"DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        (config := tmp_path_factory.mktemp("openbox") / "rc.xml").write_text(OPENBOX_CONFIG)
        # Openbox runs the `--startup` command once it is ready to manage windows.
        manager_command = ["openbox", "--config-file", config, "--startup", "echo ready"]
        with subprocess.Popen(
            manager_command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as manager:
            manager.stdout.readline()
            yield variables
            manager.terminate()
        server.terminate()


@pytest.fixture
def display_environment(x_server, home_directory):
    """The environment of a process on `x_server`. It is read per test, to include the test's POTATO_HOME."""
    return os.environ | x_server


class GameWindowProcess:
    def __init__(self, environment, report_path, *arguments):
        self.environment, self.report_path = environment, report_path
        command = [sys.executable, Path(__file__).with_name("observed_game.py"), report_path, "--seed", "1"]
        self.process = subprocess.Popen(
            [*command, *arguments], env=environment, stderr=subprocess.PIPE, text=True
        )

    @cached_property
    def window_id(self):
        return self.run_xdotool("search", "--sync", "--onlyvisible", "--pid", self.process.pid)

    def run_xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(
            command, env=self.environment, text=True, timeout=TIMEOUT_SECONDS
        ).strip()

    def wait_until(self, condition=bool):
        deadline, frame_state = time.monotonic() + TIMEOUT_SECONDS, None
        while time.monotonic() < deadline:
            assert self.process.poll() is None, self.process.stderr.read()
            if self.report_path.exists() and condition(
                frame_state := json.loads(self.report_path.read_text())
            ):
                return frame_state
            time.sleep(0.02)
        pytest.fail(f"timed out; last frame state: {frame_state}")

    def wait_for_screen(self, screen, min_seconds=0.0):
        return self.wait_until(
            lambda frame_state: frame_state["screen"] == screen and frame_state["seconds"] > min_seconds
        )

    def move_pointer_to(self, control):
        x, y = self.wait_until(lambda frame_state: str(control) in frame_state["controls"])["controls"][
            str(control)
        ]
        self.run_xdotool("mousemove", "--window", self.window_id, x, y)

    def click_control(self, control):
        self.move_pointer_to(control)
        self.run_xdotool("click", 1)

    def drag_control(self, source, target):
        self.move_pointer_to(source)
        self.run_xdotool("mousedown", 1)
        self.move_pointer_to(target)
        self.run_xdotool("mouseup", 1)


@pytest.fixture
def window(request, display_environment, offscreen, tmp_path):
    mod_directory = write_mod(tmp_path / "mod", getattr(request, "param", {}))
    arguments = ["--mod", mod_directory] if mod_directory.exists() else []
    window = GameWindowProcess(display_environment, tmp_path / "seen.json", *arguments)
    yield window
    window.process.kill()
    window.process.communicate()


@pytest.mark.parametrize("window", [{"waves/wave_01.json": SHORT_WAVE}], ids=["short_wave"], indirect=True)
def test_window_input_drives_shop_wave_upgrade_pause_and_quit(window):
    window.click_control("heroes")
    window.click_control("begin")
    shop_state = window.wait_for_screen("shop")
    window.drag_control(("offer", 0), SlotAddress(None, 0))
    window.wait_until(lambda frame_state: frame_state["gold"] < shop_state["gold"])
    window.drag_control(SlotAddress(None, 0), SlotAddress(0, 4))
    window.wait_until(lambda frame_state: frame_state["deck"][4] == shop_state["offers"][0])

    window.click_control("start")
    start = window.wait_for_screen("wave")["hero"]
    window.run_xdotool("keydown", "d")
    window.wait_until(lambda frame_state: frame_state["hero"][0] > start[0] + 100)
    window.run_xdotool("keyup", "d")
    keys = cycle(["s", "Left", "w", "Right"])
    while (frame_state := window.wait_until())["screen"] == "wave":
        key, end_tick = next(keys), frame_state["ticks"] + KEY_HOLD_TICKS
        window.run_xdotool("keydown", key)
        window.wait_until(
            lambda current_state, end_tick=end_tick: (
                current_state["screen"] != "wave" or current_state["ticks"] >= end_tick
            )
        )
        window.run_xdotool("keyup", key)
    assert window.wait_for_screen("upgrade", min_seconds=0.5)["kills"] > 10

    while (frame_state := window.wait_until(lambda frame_state: frame_state["seconds"] > 0.5))[
        "screen"
    ] == "upgrade":
        window.click_control(("upgrade", 1))
        window.wait_until(
            lambda current_state, before=frame_state["upgrades"]: current_state["upgrades"] > before
        )
    assert (frame_state["screen"], frame_state["wave"]) == ("shop", 2)

    window.run_xdotool("key", "g")
    window.wait_for_screen("wave")
    window.run_xdotool("key", "Escape")
    assert (
        window.wait_for_screen("pause")["ticks"] == window.wait_for_screen("pause", min_seconds=0.5)["ticks"]
    )
    window.click_control("quit")
    assert window.process.wait(TIMEOUT_SECONDS) == 0
    assert window.process.stderr.read() == ""


def test_window_handles_resize_and_pauses_on_focus_loss(window):
    title_state = window.wait_for_screen("title")
    window_id = window.window_id
    window.run_xdotool("windowsize", window_id, 800, 600)
    window.wait_until(
        lambda frame_state: frame_state["controls"]["heroes"] != title_state["controls"]["heroes"]
    )
    for control in ("heroes", "begin", "start"):
        window.click_control(control)
    start = window.wait_for_screen("wave")["hero"]
    window.run_xdotool("keydown", "a")
    window.wait_until(lambda frame_state: frame_state["hero"][0] < start[0])
    window.run_xdotool("windowminimize", window_id)
    paused_state = window.wait_for_screen("pause")
    window.run_xdotool("keyup", "a", "windowactivate", "--sync", window_id)
    window.click_control("back")
    assert window.wait_for_screen("wave", min_seconds=0.5)["hero"] == paused_state["hero"]


@pytest.fixture
def azerty_layout(display_environment):
    if not shutil.which("setxkbmap"):
        pytest.skip("needs setxkbmap")
    # Send one key first, because xdotool's first key event resets the keyboard layout.
    subprocess.run(["xdotool", "key", "shift"], env=display_environment, check=True)
    subprocess.run(["setxkbmap", "fr"], env=display_environment, check=True)
    yield
    subprocess.run(["setxkbmap", "us"], env=display_environment, check=True)


def test_azerty_layout_keeps_physical_keys_and_shows_zqsd(azerty_layout, window):
    for control in ("heroes", "begin", "start"):
        window.click_control(control)
    start = window.wait_for_screen("wave")
    assert (start["keys"]["move"], start["keys"]["soul"]) == ("ZQSD", "A")
    window.run_xdotool("keydown", "z")
    moved_state = window.wait_until(lambda frame_state: frame_state["hero"][1] < start["hero"][1] - 30)
    window.run_xdotool("keyup", "z")
    assert moved_state["hero"][0] == start["hero"][0]


def test_unsupported_opengl_prints_one_error(display_environment):
    environment = display_environment | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    result = subprocess.run(
        [sys.executable, "-m", "game"],
        env=environment,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "OpenGL 3.3 is not available" in line


@pytest.mark.parametrize("x_server", ["1280x720"], indirect=True)
def test_default_window_fits_small_screen_with_title_bar(window):
    window.wait_for_screen("title")
    # `getwindowgeometry` counts the title bar twice in Y, so read the top from the pointer position.
    window.run_xdotool("mousemove", "--window", window.window_id, 0, 0)
    lines = window.run_xdotool("getwindowgeometry", "--shell", window.window_id).split()
    lines += window.run_xdotool("getmouselocation", "--shell").split()
    geometry = {name: int(value) for name, value in (line.split("=") for line in lines)}
    assert 0 < geometry["Y"] <= 720 - geometry["HEIGHT"]
    assert geometry["WIDTH"] / geometry["HEIGHT"] == pytest.approx(16 / 9, abs=0.01)
    assert geometry["HEIGHT"] > 600


def test_stress_window_keys_change_reported_configuration(display_environment, offscreen):
    def run_xdotool(*arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(
            command, env=display_environment, text=True, timeout=TIMEOUT_SECONDS
        ).strip()

    arguments = "stress horde --bullets 100 --enemies 20 --size 320x180 --quality low --json"
    with subprocess.Popen(
        [sys.executable, "-m", "game", *arguments.split()], env=display_environment, stdout=subprocess.PIPE
    ) as process:
        try:
            # SDL replaces its first window during start-up, which fails a command that is reading it.
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while time.monotonic() < deadline:
                with suppress(subprocess.CalledProcessError):
                    window_id = run_xdotool("search", "--sync", "--onlyvisible", "--pid", process.pid)
                    run_xdotool("windowactivate", "--sync", window_id)
                    break
            run_xdotool("key", "2", "3", "Tab", "q", "Escape")
            report = json.loads(process.communicate(timeout=TIMEOUT_SECONDS)[0])
        finally:
            process.kill()
    assert (report["scene"], report["counts"], report["quality"]) == ("homing", [200, 10], "medium")
    assert report["frame_ms"] > 0

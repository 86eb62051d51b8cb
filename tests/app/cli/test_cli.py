import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from game.app.cli.main import main
from game.app.screenshots import capture_screenshot
from game.campaign.game import Game, RunConfig
from game.gfx.device import Device
from tests.support import GAME_CATALOG, write_mod, write_short_wave_mod


def run_cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run_cli_subprocess(*arguments, **environment):
    """Run the CLI in a subprocess, for commands that create their own OpenGL context."""
    base_environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-m", "game", *map(str, arguments)]
    return subprocess.run(
        command, env=base_environment | environment, capture_output=True, text=True, timeout=100
    )


def test_cast_json_describes_wand():
    result = run_cli(
        "cast", "--core", "lab_linear", "--json", "pebble", "on_hit", "spark_bolt", "damage_plus"
    )
    spark = {"card": "spark_bolt", "damage": 4.0, "element": "lightning", "statuses": ["shock"]}
    shot = {"card": "pebble", "damage": 5.0, "element": "plain", "statuses": [], "on_hit": [spark]}
    assert json.loads(result.stdout) == {
        "inert": [3],
        "casts": [{"ops": 3, "overheated": False, "shots": [shot]}],
    }


def test_cast_text_describes_wand():
    lines = run_cli("cast", "--hp", 10, "if_hp_low", "-", "pebble", "on_kill").stdout.splitlines()
    assert lines[0].startswith("Slot 3 (on_kill): Does nothing")
    assert lines[-1].startswith("  pebble, ")


def test_cast_reports_modified_element_and_statuses(tmp_path):
    ice_modifier = {
        "id": "damage_plus",
        "kind": "modifier",
        "sprite": "card_pebble",
        "element": "ice",
        "statuses": ["burn"],
    }
    mods = (
        "--mod",
        Path(__file__).parents[2] / "mod",
        "--mod",
        write_mod(tmp_path, {"cards.json": [ice_modifier]}),
    )
    lines = run_cli("cast", *mods, "damage_plus", "poison_dart").stdout.splitlines()
    assert lines[-1] == "  poison_dart, 10 damage, ice, applies burn and poison"


def test_cast_batch_prints_one_result_per_line(tmp_path):
    (tmp_path / "decks.txt").write_bytes("pebble\r\n\r\n  loop_3\tpebble \r\n".encode("utf-8-sig"))
    output_lines = run_cli("cast", "--casts", 2, "--batch", tmp_path / "decks.txt").stdout.splitlines()
    assert [[cast["ops"] for cast in json.loads(line)["casts"]] for line in output_lines] == [[1, 1], [4, 4]]


def test_sim_stops_after_requested_waves():
    report = json.loads(run_cli("sim", "--waves", 1, "--bot", "novice", "--json").stdout)
    assert (report["outcome"], report["wave"]) == ("stopped", 1)
    assert report.keys() >= {"ticks", "seconds", "peak_enemies", "digest"}


@pytest.mark.parametrize(
    ("options", "expected_range"), [((), "between ticks 61 and 120"), (("--check-every", 1), "at tick 100")]
)
def test_replay_verify_reports_divergence_within_check_interval(
    tmp_path, monkeypatch, options, expected_range
):
    options += "--mod", write_short_wave_mod(tmp_path / "mod", [1], time_scale=0.25)
    run_cli("sim", "--waves", 1, "--bot", "idle", "--record", tmp_path / "run", *options)
    original_apply = Game.apply

    def apply_with_divergence(game, command):
        events = original_apply(game, command)
        game.run.gold += game.run.statistics.elapsed_ticks == 100
        return events

    monkeypatch.setattr(Game, "apply", apply_with_divergence)
    assert (
        f"first differs {expected_range} (wave 1), in run"
        in run_cli("replay", tmp_path / "run", "--verify").stderr
    )


def test_check_reports_content_counts_or_all_errors(tmp_path):
    report = json.loads(run_cli("check", "--json").stdout)
    assert (report["errors"], report["counts"]["waves"]) == ([], 20)
    failed_result = run_cli(
        "check", "--json", "--mod", write_mod(tmp_path, {"cards.json": "{", "cores.json": [{}]})
    )
    assert failed_result.exit_code == 1
    assert {error["field"] for error in json.loads(failed_result.stdout)["errors"]} >= {
        "line 1, column 2",
        "[0].id",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sim --hero potatoe", "did you mean 'potato'"),
        ("sim --difficulty brutal", "unknown difficulty"),
        ("play --wave 1000", "there is no wave 1000"),
        ("play --hero potatoe", "did you mean 'potato'"),
        ("play --difficulty brutal", "unknown difficulty"),
        ("play --lang xx", "unknown language"),
        ("stress hord --no-render", "did you mean 'horde'"),
        ("stress horde --bullets 999999999", "not in the range"),
        ("cast", "give either some cards"),
        ("cast --core twig pebble", "unknown core"),
        ("shot title --out a.txt", "must end in"),
        ("shot title --out no/such/a.png", "there is no folder"),
        ("shot title --out a.png --size 5x5", "is not a size"),
    ],
)
def test_invalid_arguments_print_message_without_traceback(arguments, message):
    result = run_cli(*arguments.split())
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr


def test_invalid_data_file_prints_one_error(tmp_path):
    result = run_cli("play", "--mod", write_mod(tmp_path, {"waves/wave_03.json": '{"wave_num": 3,\n}'}))
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "wave_03.json: line" in line


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("environment", [{}, {"DISPLAY": ""}, {"SDL_VIDEODRIVER": "offscreen"}])
def test_missing_display_error_lists_headless_commands(environment):
    result = run_cli_subprocess(**environment)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "no display" in line
    assert "potato sim" in line


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa supports an OpenGL version override")
def test_unsupported_opengl_prints_one_error(tmp_path):
    result = run_cli_subprocess("shot", "title", "--out", tmp_path / "a.png", MESA_GL_VERSION_OVERRIDE="2.1")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "OpenGL 3.3 is not available" in line


@pytest.mark.usefixtures("offscreen")
def test_shot_animation_has_requested_size(tmp_path):
    run_cli_subprocess("shot", "wave", "--out", tmp_path / "a.gif", "--seconds", 0.4, "--size", "320x200")
    with Image.open(tmp_path / "a.gif") as animation:
        assert (animation.size, animation.n_frames) == ((320, 200), 10)


@pytest.mark.parametrize("screen", ["wave", "shop", "workbench"])
def test_screenshot_is_unaffected_by_discarded_frames(offscreen, screen, monkeypatch):
    offscreen.size = 320, 200
    (skipped_frames_image,) = capture_screenshot(offscreen, GAME_CATALOG, screen, RunConfig(1))
    monkeypatch.setattr(Device, "discard_frame", lambda _: None)
    (all_frames_image,) = capture_screenshot(offscreen, GAME_CATALOG, screen, RunConfig(1))
    assert skipped_frames_image.tobytes() == all_frames_image.tobytes()
    assert skipped_frames_image.getcolors() is None, "a rendered frame has more than 256 colours"


@pytest.mark.usefixtures("offscreen")
def test_stress_scene_stays_within_draw_call_limit():
    arguments = "stress", "horde", "--bullets", 1000, "--enemies", 300, "--ticks", 5, "--size", "320x200"
    report = json.loads(run_cli_subprocess(*arguments, "--headless", "--json").stdout)
    assert 0 < report["draw_calls"] <= 16
    assert report["frame_ms"] > report["tick_ms"] > 0
    assert report.keys() >= {"renderer", "frame_p99_ms", "tick_p99_ms", "systems", "hits_per_tick"}


def test_check_reports_invalid_mod_sprite(tmp_path):
    result = run_cli("check", "--mod", write_mod(tmp_path, {"assets/sprites/junk.svg": "junk"}))
    assert (result.exit_code, "junk.svg: not a readable SVG" in result.stderr) == (1, True)

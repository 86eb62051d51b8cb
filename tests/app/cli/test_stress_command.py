import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from game.campaign.builds.codes import encode_build
from game.core import parallel
from tests.cli import invoke_cli
from tests.support import GAME_CATALOG

BUILD_CODE = encode_build(GAME_CATALOG.get_preset_build("proc_machine"))
PROJECT_DIRECTORY = Path(__file__).parents[3]
SMALL_LOAD = "--bullets", 200, "--enemies", 20, "--ticks", 4


@pytest.fixture(autouse=True)
def _isolate_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(parallel, "_thread_count", parallel.get_thread_count())


def run_stress(*arguments):
    return json.loads(invoke_cli("stress", *arguments, "--json").stdout)


def list_scope_paths(events):
    """Return each event's name with those of its ancestors, and assert that the events nest."""
    paths, stack = set(), []
    for event in events:
        end_time = event["ts"] + event["dur"]
        while stack and stack[-1][1] <= event["ts"] and stack[-1][1] < end_time:
            stack.pop()
        assert not stack or end_time <= stack[-1][1]
        stack.append((event["name"], end_time))
        paths.add("/".join(name for name, _ in stack))
    return paths


@pytest.mark.usefixtures("offscreen")
def test_drawn_run_reports_documented_keys_and_writes_nested_trace(tmp_path):
    arguments = *SMALL_LOAD, "--headless", "--size", "128x72", "--quality", "low", "--threads", 3
    # The command creates an OpenGL context, which would replace this process's.
    command = [sys.executable, "-m", "game", "stress", "horde", *map(str, arguments), "--json"]
    trace_path = tmp_path / "trace.json"
    report = json.loads(subprocess.check_output([*command, "--trace", trace_path], cwd=PROJECT_DIRECTORY))
    assert (report["threads"], report["quality"], report["ticks"]) == (3, "low", 4)
    assert report["tick_ms"] <= report["tick_p99_ms"] <= report["tick_max_ms"]
    assert 0 < report["cpu_ms"] <= report["cpu_p99_ms"]
    assert report["bound"] in ("tick", "view", "upload", "gpu")
    assert min(report["upload_bytes"], report["overdraw"], report["gpu_ms"]["hud"]) > 0
    assert report["environment"]["renderer"] == report["renderer"]

    events = json.loads(trace_path.read_text())["traceEvents"]
    cpu_paths, gpu_paths = (
        list_scope_paths(event for event in events if event["ph"] == "X" and event["tid"] == track_id)
        for track_id in (1, 2)
    )
    assert cpu_paths >= {"frame/tick/collide_shots", "frame/view/upload", "frame/hud/draw hud"}
    assert gpu_paths == set(report["gpu_ms"])
    assert {event["name"] for event in events if event["ph"] == "C"} >= {
        "bullets",
        "upload_bytes",
        "overdraw",
    }


def test_saved_result_is_compared_and_differences_are_named(tmp_path):
    report = run_stress("horde", *SMALL_LOAD, "--no-render", "--out", "saved.json")
    assert json.loads((tmp_path / "saved.json").read_text()) == report
    comparison = run_stress("horde", *SMALL_LOAD, "--no-render", "--compare", "saved.json")["comparison"]
    assert (comparison["differences"], comparison["changes"]["tick_ms"]["before"]) == ([], report["tick_ms"])
    output = invoke_cli("stress", "homing", *SMALL_LOAD, "--no-render", "--compare", "saved.json").stdout
    assert "scene was horde, and is now homing" in output
    assert "tick_p99_ms" in output


def test_counts_prints_table_and_plots_curve(tmp_path):
    result = invoke_cli("stress", "horde", "--counts", "10:5,1000:20", "--ticks", 2, "--no-render", "--json")
    assert [point["bullets"] for point in json.loads(result.stdout)["points"]] == [10, 1000]
    assert [line.split()[:2] for line in result.stderr.splitlines()[1:]] == [["10", "5"], ["1,000", "20"]]
    with Image.open(tmp_path / "stress-horde.png") as image:
        assert image.width > 500


def test_find_fps_reports_largest_passing_load(monkeypatch):
    def time_scene(_runner, scene_id, load, _measurement):
        return {"scene": scene_id, "counts": list(load), "tick_p99_ms": load.bullet_count / 3000}

    monkeypatch.setattr("game.app.stress_runner.StressRunner.time_scene", time_scene)
    report = run_stress("horde", "--find-fps", 100, "--no-render")
    assert 28_500 <= report["max_bullets"] <= 30_000
    assert report["counts"] == [report["max_bullets"], report["max_enemies"]]
    assert all(trial["holds"] == (trial["counts"][0] <= 30_000) for trial in report["trials"])


def test_wave_times_given_build_and_wave():
    report = run_stress("wave", "--build", BUILD_CODE, "--wave", 1, "--ticks", 30, "--no-render")
    assert (report["wave"], report["build"], report["ticks"]) == (1, BUILD_CODE, 30)
    assert report["enemies"] + report["bullets"] > 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("horde --counts 10", "is not BULLETS:ENEMIES"),
        ("horde --counts 10:5,", "is not BULLETS:ENEMIES"),
        ("horde --counts 10:0", "not in the range"),
        ("horde --counts 1:1 --find-fps 60", "cannot be combined"),
        ("horde --counts 1:1 --plot curve.txt", "must end in"),
        ("horde --plot curve.png", "needs --counts"),
        ("horde --find-fps 0", "not in the range"),
        ("horde --threads 0", "not in the range"),
        ("horde --quality ultra", "is not one of"),
        ("horde --wave 3", "applies only to"),
        ("horde --out no/such/a.json", "there is no directory"),
        ("horde --out a.json --trace a.json", "different files"),
        ("horde --compare absent.json", "does not exist"),
        ("wave --wave 3", "needs --build"),
        ("wave --wave 3 --build POTx", "code"),
        (f"wave --wave 1000 --build {BUILD_CODE}", "there is no wave 1000"),
        (f"wave --wave 3 --build {BUILD_CODE} --counts 1:1", "does not apply"),
    ],
)
def test_invalid_arguments_are_rejected_before_timing(arguments, message, tmp_path):
    result = invoke_cli("stress", *arguments.split())
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr
    assert not list(tmp_path.glob("*.*"))

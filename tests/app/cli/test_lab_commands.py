import json

import pytest
from click.testing import CliRunner

from game.app.cli import lab_commands
from game.app.cli.main import main
from game.campaign.commands import StartWave
from game.lab.replay.recording import ReplayRecorder
from game.sim.state.tick_context import TickInput
from tests.support import SCHEDULED_CATALOG, create_game


def run_cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_build_commands_encode_decode_and_measure_preset():
    code = run_cli("build", "encode", "--preset", "Glass Cannon").stdout.strip()
    assert json.loads(run_cli("build", "decode", code[:9], code[9:], "--json").stdout)["hero"] == "chip"
    assert "glass_cloche" in run_cli("build", "decode", code).stdout
    metrics = json.loads(run_cli("build", "dps", code, "--seconds", 3, "--json").stdout)
    assert 0 < metrics["dps"] == pytest.approx(sum(metrics["by_card"].values()), abs=0.1)


def test_build_dps_reports_shop_estimate_for_elite_target():
    metrics = json.loads(
        run_cli("build", "dps", "POT3NXYffYYoDKYw", "--elite", "--seconds", 3, "--json").stdout
    )
    assert metrics["by_card"]["meteor"] > metrics["by_card"]["pebble"]
    assert metrics["estimate"] == pytest.approx(metrics["dps"], rel=0.2)


def test_replay_opens_viewer_and_verify_reports_divergence(tmp_path, monkeypatch):
    # A horde spawns relative to the hero, so the offset would also change the enemies' checksum.
    recorder, opened_files = ReplayRecorder(create_game(catalog=SCHEDULED_CATALOG)), []
    recorder.apply(StartWave())
    recorder.game.run.battle.player.hero.x += 1
    recorder.apply(TickInput())
    (tmp_path / "run").write_bytes(recorder.to_bytes())
    monkeypatch.setattr(lab_commands, "watch_replay", lambda file, *_: opened_files.append(file.name))
    assert (run_cli("replay", tmp_path / "run").exit_code, opened_files) == (0, ["run"])
    result = run_cli("replay", tmp_path / "run", "--verify", "--json")
    assert (result.exit_code, json.loads(result.stdout)["pools"]) == (1, ["hero"])
    assert "tick 1 (wave 1), in hero" in result.stderr


def test_sweep_writes_files_and_resumes(tmp_path):
    arguments = "sweep", "--runs", 1, "--waves", 1, "--bot", "idle", "--out", tmp_path, "--json"
    assert [json.loads(run_cli(*arguments).stdout)["resumed"] for _ in range(2)] == [0, 1]
    assert {file.name for file in tmp_path.iterdir()} >= {"runs.csv", "cards.csv", "report.html"}


def test_schemas_command_writes_schema_files(tmp_path):
    run_cli("schemas", "--out", tmp_path / "new")
    assert json.loads((tmp_path / "new" / "cards.schema.json").read_bytes())["type"] == "array"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("build", "encode", "--preset", "tnak"), "did you mean 'tank'"),
        (("build", "dps", "POTato"), "mistyped"),
        (("replay", __file__, "--verify"), "not a replay"),
        (("sweep", "--hero", "potatoe"), "did you mean 'potato'"),
        (("sweep", "--waves", 1000), "there is no wave 1000"),
        (("sweep", "--out", f"{__file__}/out"), "cannot write"),
    ],
)
def test_invalid_arguments_print_one_error(arguments, message):
    result = run_cli(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr

import csv
import json
import os
import re
from functools import partial
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import pytest

from game.content.loading.loader import load_catalog
from game.core.errors import UserError
from game.lab.sweep.plots import (
    Bar,
    render_bar_chart,
    render_stacked_chart,
    render_step_chart,
    render_wave_chart,
)
from game.lab.sweep.report import write_report
from game.lab.sweep.runner import JOURNAL_FILE_NAME, Sweep
from game.lab.sweep.trials import plan_trials
from game.lab.sweep.workers import run_on_cluster, run_on_local_cores
from tests.support import GAME_CATALOG, write_mod

INJECTION_NAME = "=1+1;<script>alert(1)</script>&"
SHORT_WAVE_MOD = {
    "waves/wave_01.json": {
        "wave_num": 1,
        "duration_sec": 3,
        "spawn_groups": [{"enemy_id": "bat_fast", "count": 9}],
    },
    "locale/en.po": "".join(
        f'msgid "{key}_NAME"\nmsgstr "{INJECTION_NAME}"\n\n'
        for key in ("SPELL_PEBBLE", "HERO_POTATO", "DIFFICULTY_EASY")
    ),
}
TRIALS = plan_trials(4, 0, ["novice"], ["potato", "chip"], ["easy", "hard"], 1)


def run_in_process(play_trial, trials):
    return ((trial, play_trial(trial)) for trial in trials)


@pytest.fixture(scope="module")
def baseline_sweep(tmp_path_factory):
    """The catalog, its mods, and the results of playing the trials in this process."""
    mod_directories = [write_mod(tmp_path_factory.mktemp("mod"), SHORT_WAVE_MOD)]
    sweep = Sweep(
        catalog := load_catalog(mod_directories), mod_directories, TRIALS, tmp_path_factory.mktemp("out")
    )
    sweep.run(run_in_process)
    return catalog, mod_directories, sweep.results


def test_plan_covers_every_combination_and_extends_shorter_plan():
    choices = "ab", "cde", "fgh"
    assert len({trial[1:] for trial in plan_trials(18, 5, *choices, 1)}) == 18
    assert plan_trials(18, 5, *choices, 1)[:7] == plan_trials(7, 5, *choices, 1)


class CrashingTrial:
    """A trial whose first `max_crash_count` unpicklings terminate the worker process."""

    def __init__(self, trial, directory, max_crash_count):
        self.trial, self.directory, self.max_crash_count = trial, directory, max_crash_count

    def __reduce__(self):
        if (crash_count := len(list(self.directory.glob("death*")))) == self.max_crash_count:
            return type(self.trial), tuple(self.trial)
        (self.directory / f"death{crash_count}").touch()
        return os._exit, (1,)


@pytest.mark.slow
def test_parallel_results_match_after_worker_crash(baseline_sweep, tmp_path):
    def run_in_workers(play_trial, trials):
        completed = run_on_local_cores(
            play_trial, [CrashingTrial(trials[0], tmp_path, 1), *trials[1:]], worker_count=2
        )
        return ((result.trial, result) for _, result in completed)

    catalog, mod_directories, results = baseline_sweep
    sweep = Sweep(catalog, mod_directories, TRIALS, tmp_path)
    sweep.run(run_in_workers)
    assert (sweep.results, (tmp_path / "death0").exists()) == (results, True)


@pytest.mark.slow
def test_always_failing_trial_does_not_affect_others(tmp_path):
    completed = [
        result
        for _, result in run_on_local_cores(abs, [CrashingTrial(None, tmp_path, 99), "x", -2], worker_count=1)
    ]
    assert [type(result).__name__ for result in completed] == ["BrokenProcessPool", "TypeError", "int"]


def test_sweep_resumes_after_truncation_and_rejects_other_content(baseline_sweep, tmp_path):
    catalog, mod_directories, results = baseline_sweep
    Sweep(catalog, mod_directories, TRIALS[:3], tmp_path).run(run_in_process)
    (tmp_path / JOURNAL_FILE_NAME).write_bytes((tmp_path / JOURNAL_FILE_NAME).read_bytes()[:-9])
    sweep = Sweep(catalog, mod_directories, TRIALS, tmp_path)
    assert sweep.results == results[:2]
    sweep.run(run_in_process)
    assert Sweep(catalog, mod_directories, TRIALS, tmp_path).results == results
    with pytest.raises(UserError, match="other content"):
        Sweep(GAME_CATALOG, [], TRIALS, tmp_path)
    with pytest.raises(UserError, match="a worker has other content"):
        Sweep(catalog, [], TRIALS, tmp_path / "elsewhere").run(run_in_process)


@pytest.mark.slow
def test_cluster_results_match_in_process_results(baseline_sweep, tmp_path):
    distributed = pytest.importorskip("distributed")
    catalog, mod_directories, results = baseline_sweep
    sweep = Sweep(catalog, mod_directories, TRIALS, tmp_path)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path / "dask"),
    ) as cluster:
        sweep.run(partial(run_on_cluster, scheduler=cluster.scheduler_address))
    assert sweep.results == results


def test_mod_names_are_escaped_in_html_and_csv(baseline_sweep, tmp_path):
    catalog, _, results = baseline_sweep
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(write_report(catalog, results, tmp_path).read_text(encoding="utf-8"))
    assert (tags.count("svg"), "script" in tags, INJECTION_NAME in texts) == (8, False, True)
    for table in ("runs.csv", "cards.csv"):
        cells = [cell for row in csv.reader((tmp_path / table).read_text().splitlines()) for cell in row]
        assert f"'{INJECTION_NAME}" in cells and INJECTION_NAME not in cells


def test_journal_without_wave_metrics_resumes(baseline_sweep, tmp_path):
    catalog, mod_directories, results = baseline_sweep
    Sweep(catalog, mod_directories, TRIALS[:1], tmp_path).run(run_in_process)
    header, line = (tmp_path / JOURNAL_FILE_NAME).read_text().splitlines()
    entry = json.loads(line)
    del entry["wave_metrics"], entry["damage_share"], entry["cause_of_death"]
    (tmp_path / JOURNAL_FILE_NAME).write_text(f"{header}\n{json.dumps(entry)}")
    sweep = Sweep(catalog, mod_directories, TRIALS[:2], tmp_path)
    sweep.run(run_in_process)
    assert sweep.results == [results[0]._replace(waves=(), damage_share=None), results[1]]
    write_report(catalog, sweep.results, tmp_path)
    rows = list(csv.DictReader((tmp_path / "waves.csv").read_text().splitlines()))
    assert [(row["seed"], int(row["kills"])) for row in rows] == [("1", results[1].kills)]


def test_report_accepts_empty_results(tmp_path):
    assert "0 runs" in write_report(GAME_CATALOG, [], tmp_path).read_text(encoding="utf-8")


def test_report_is_reproducible_and_references_no_other_file(baseline_sweep, tmp_path):
    catalog, _, results = baseline_sweep
    page = write_report(catalog, results, tmp_path).read_text(encoding="utf-8")
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        assert write_report(catalog, results, tmp_path).read_text(encoding="utf-8") == page
    assert set(re.findall(r'(?:href="|src="|url\()(.)', page)) <= {"#"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", [r"$\unknown{$", "_private", "大根", "</svg><b>&amp;"])
def test_chart_label_is_literal_text(label):
    for svg in (
        render_bar_chart([Bar(label, 0.5, "")]),
        render_step_chart({label: [1, 0.5]}, "Wave"),
        render_wave_chart({label: {1: 0}}, 2, "Enemies", {1: 15}),
        render_stacked_chart({label: {1: 2}}, 2, "Deaths"),
    ):
        assert label in ElementTree.fromstring(svg).itertext()

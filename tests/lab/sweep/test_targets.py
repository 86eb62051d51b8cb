from game.lab.run_metrics import WaveMetrics
from game.lab.sweep.targets import measure_targets
from game.lab.sweep.trials import Trial, TrialResult


def create_result(bot, survived, wave_count=20, difficulty="normal"):
    """Wave n has 20 n enemies, half of them on screen, and every fourth wave costs health."""
    waves = tuple(
        WaveMetrics(wave, "test", 20 * wave, 10 * wave, 0, float(wave % 4 == 0), 0, 30, 10 * wave, 0, None)
        for wave in range(1, min(survived + 1, wave_count) + 1)
    )
    trial, outcome = (
        Trial(0, bot, "potato", difficulty, wave_count),
        "died" if survived < wave_count else "stopped",
    )
    return TrialResult(trial, outcome, survived, 0, 0, 0, 1, (), {}, "", waves, {"wands": survived / 25})


def measure_rows(*results):
    return {(row.bot, row.measure): (row.value, row.is_met) for row in measure_targets(results, 20)}


def test_skilled_targets_use_only_normal_runs():
    results = [create_result("skilled", survived) for survived in (20, 20, 20, 7, 7, 11)]
    rows = measure_rows(*results, create_result("skilled", 2, difficulty="hard"))
    expected_rows = {
        "Enemies alive in wave 4": (80, True),
        "Enemies alive in wave 19": (380, False),
        "Share of them on screen": (0.5, True),
        "Kills a second in wave 19": (190, True),
        "Waves that cost health, from wave 4": (22 / 70, False),
        "Wins": (0.5, True),
        "Deaths in the deadliest wave": (2 / 3, False),
    }
    assert {measure: rows["skilled", measure] for measure in expected_rows} == expected_rows
    assert rows["skilled", "Wands' share of the damage in wins"][1]
    assert rows["no_cards", "Median final wave"] == (None, False)


def test_short_sweep_measures_no_win_rate_and_no_censored_median():
    rows = measure_rows(
        *(create_result("stationary", survived, 5) for survived in (2, 3, 5)),
        *(create_result(bot, 5, 5) for bot in ("no_cards", "skilled")),
    )
    assert rows["stationary", "Median final wave"] == (4, True)
    assert rows["no_cards", "Median final wave"] == rows["skilled", "Wins"] == (None, False)

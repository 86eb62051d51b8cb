"""Writes a sweep's results as CSV files and a self-contained HTML page."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from html import escape
from io import StringIO
from math import fsum, sqrt
from pathlib import Path

from game.campaign.persistence.archive import write_file
from game.content.catalog import Catalog
from game.content.fingerprint import compute_fingerprint
from game.lab.run_metrics import WaveMetrics
from game.lab.sweep.plots import Bar, render_bar_chart, render_step_chart
from game.lab.sweep.trials import Trial, TrialResult
from game.lab.sweep.wave_sections import build_target_section, build_wave_sections
from game.sim.state.shot_specs import DamageSource

PAGE_TEMPLATE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Sweep report</title>
<style>
body {{ font: 15px sans-serif; color: #222; background: #fff; max-width: 760px; margin: 2em auto }}
svg {{ width: 100%; height: auto; overflow: visible }}
table {{ width: 100%; border-collapse: collapse; font-size: 14px }}
th, td {{ padding: 3px 8px; text-align: right; border-bottom: 1px solid #e3e3e3 }}
tr > :nth-child(-n + 2) {{ text-align: left }}
.met > :last-child {{ color: #007a59 }}
.missed > :last-child {{ color: #b84f00; font-weight: bold }}
.unmeasured {{ color: #767676 }}
</style>
<h1>Sweep report</h1>
<p>{summary}</p>
{sections}
</html>
"""
Z_95 = 1.96
FORMULA_PREFIXES = ("=", "+", "-", "@")

ResultGroups = dict[str, list[TrialResult]]


def write_report(catalog: Catalog, results: Sequence[TrialResult], output_directory: Path) -> Path:
    """Write the report to `output_directory` and return the HTML path. The output is deterministic."""
    write_file(output_directory / "runs.csv", _encode_csv(_iterate_run_rows(catalog, results)))
    write_file(output_directory / "waves.csv", _encode_csv(_iterate_wave_rows(results)))
    write_file(output_directory / "cards.csv", _encode_csv(_iterate_card_rows(catalog, results)))
    write_file(output_directory / "report.html", _render_page(catalog, results).encode())
    return output_directory / "report.html"


def _group_results(
    results: Sequence[TrialResult], get_keys: Callable[[TrialResult], Iterable[str]]
) -> ResultGroups:
    groups: ResultGroups = defaultdict(list)
    for result in results:
        for key in get_keys(result):
            groups[key].append(result)
    return dict(groups)


def _count_wins(results: Sequence[TrialResult]) -> int:
    return sum(result.is_victory for result in results)


def _compute_damage_fractions(results: Sequence[TrialResult]) -> dict[str, float]:
    """Return each card's mean damage fraction. Runs have equal weight, so long runs do not dominate."""
    damage_fractions: dict[str, float] = defaultdict(float)
    run_damages = [
        (result.damage_by_card, total)
        for result in results
        if (total := fsum(result.damage_by_card.values()))
    ]
    for damage, total in run_damages:
        for card, amount in damage.items():
            damage_fractions[card] += amount / total / len(run_damages)
    return dict(sorted(damage_fractions.items(), key=lambda item: (-item[1], item[0])))


def _iterate_run_rows(catalog: Catalog, results: Sequence[TrialResult]) -> Iterable[Sequence[object]]:
    metric_names = "outcome", "survived", "ticks", "kills", "peak_enemies", "level", "digest"
    sources = [source.name.lower() for source in DamageSource]
    share_names = (f"{source}_share" for source in sources)
    yield (*Trial._fields, "hero_name", *metric_names, "damage", "cards", *share_names, "cause_of_death")
    for result in results:
        hero = catalog.text(catalog.heroes[result.trial.hero].name_key)
        values = (getattr(result, metric_name) for metric_name in metric_names)
        yield (
            *result.trial,
            hero,
            *values,
            round(fsum(result.damage_by_card.values())),
            " ".join(result.cards),
            *map((result.damage_share or {}).get, sources),
            result.cause_of_death,
        )


def _iterate_wave_rows(results: Sequence[TrialResult]) -> Iterable[Sequence[object]]:
    yield (*Trial._fields, *WaveMetrics._fields)
    yield from ((*result.trial, *wave) for result in results for wave in result.waves)


def _iterate_card_rows(catalog: Catalog, results: Sequence[TrialResult]) -> Iterable[Sequence[object]]:
    results_by_card, damage_fractions = (
        _group_results(results, lambda result: result.cards),
        _compute_damage_fractions(results),
    )
    yield "card", "name", "runs", "wins", "damage_share"
    for card in sorted(results_by_card.keys() | damage_fractions.keys()):
        runs, name = results_by_card.get(card, []), catalog.text(catalog.cards[card].name_key)
        yield card, name, len(runs), _count_wins(runs), round(damage_fractions.get(card, 0), 6)


def _encode_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = StringIO()
    # All text is quoted, since some spreadsheets would also start a new cell at a semicolon or a tab.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode()


def _escape_formula(cell: object) -> object:
    """Prefix an apostrophe to a `cell` that a spreadsheet would evaluate as a formula."""
    needs_escaping = isinstance(cell, str) and (cell.startswith(FORMULA_PREFIXES) or cell[:1].isspace())
    return f"'{cell}" if needs_escaping else cell


def _render_win_rate_chart(groups: ResultGroups, get_label: Callable[[str], str]) -> str:
    rows = []
    for key, results in groups.items():
        win_count, run_count = _count_wins(results), len(results)
        # Wilson score interval, which remains accurate for small samples.
        centre = (win_count + Z_95**2 / 2) / (run_count + Z_95**2)
        half_width = (
            Z_95 * sqrt(win_count * (run_count - win_count) / run_count + Z_95**2 / 4) / (run_count + Z_95**2)
        )
        rows.append(
            Bar(
                get_label(key),
                win_count / run_count,
                f"{win_count} of {run_count}",
                (centre - half_width, centre + half_width),
            )
        )
    return render_bar_chart(
        sorted(
            rows,
            key=lambda row: (
                -row.fraction,
                row.confidence_interval and -row.confidence_interval[0],
                row.label,
            ),
        )
    )


def _render_page(catalog: Catalog, results: Sequence[TrialResult]) -> str:
    def get_card_name(card: str) -> str:
        return catalog.text(catalog.cards[card].name_key)

    def get_group_labels(result: TrialResult) -> list[str]:
        return [f"{catalog.text(catalog.difficulties[result.trial.difficulty].name_key)}, {result.trial.bot}"]

    wave_count = max((result.trial.waves for result in results), default=1)
    sorted_results = sorted(
        results, key=lambda result: (result.trial.bot, catalog.difficulties.index(result.trial.difficulty))
    )
    groups = {
        f"{label} ({len(runs)})": runs
        for label, runs in _group_results(sorted_results, get_group_labels).items()
    }
    survival = {
        label: [sum(result.survived >= wave for result in runs) / len(runs) for wave in range(wave_count + 1)]
        for label, runs in groups.items()
    }
    damage_fractions = _compute_damage_fractions(results)
    axis_maximum = min(-(-max(damage_fractions.values(), default=1) // 0.05) * 0.05, 1)
    sections = {
        **build_target_section(results, len(catalog.waves)),
        "Survival by wave": (
            "The share of runs that lived through each wave, by difficulty and bot, with their number.",
            render_step_chart(survival, "Wave"),
        ),
        **build_wave_sections(groups, wave_count),
        "Win rate by hero": (
            "The lines are 95% intervals.",
            _render_win_rate_chart(
                _group_results(results, lambda result: [result.trial.hero]),
                lambda hero: catalog.text(catalog.heroes[hero].name_key),
            ),
        ),
        "Win rate by card": (
            "Of the runs that ended with the card in a wand. A run that lasts buys more, and rarer, cards, "
            "so a high rate may be the result of winning and not its cause.",
            _render_win_rate_chart(_group_results(results, lambda result: result.cards), get_card_name),
        ),
        "Damage share": (
            "Each card's share of a run's damage, its statuses included, averaged over all runs.",
            render_bar_chart(
                [
                    Bar(get_card_name(card), fraction, f"{fraction:.1%}")
                    for card, fraction in damage_fractions.items()
                ],
                axis_maximum,
            ),
        ),
    }
    summary = (
        f"{len(results)} runs, of which {_count_wins(results)} won by living through wave {wave_count}. "
        f"Content {compute_fingerprint(catalog)}."
    )
    body = (
        f"<h2>{title}</h2>\n<p>{escape(caption)}</p>\n{plot}" for title, (caption, plot) in sections.items()
    )
    return PAGE_TEMPLATE.format(summary=summary, sections="\n".join(body))

"""The report's sections on the balance targets, and on crowd, health and deaths by wave."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from html import escape
from statistics import fmean, median

from game.lab.sweep.plots import Bar, render_bar_chart, render_stacked_chart, render_wave_chart
from game.lab.sweep.targets import ALIVE_TARGETS, ALIVE_TOLERANCE, TargetRow, measure_targets
from game.lab.sweep.trials import TrialResult

MAX_CAUSE_COUNT = 15

Sections = dict[str, tuple[str, str]]
"""The plain-text caption and the HTML of each section, by title."""


def build_target_section(results: Sequence[TrialResult], campaign_wave_count: int) -> Sections:
    rows = measure_targets(results, campaign_wave_count)
    measured_rows = [row for row in rows if row.value is not None]
    caption = (
        f"On Normal, unless a row says otherwise. A crowd may be within {ALIVE_TOLERANCE:.0%} of its target. "
        f"Met: {sum(row.is_met for row in rows)} of the {len(measured_rows)} that this sweep measures."
    )
    headings = "".join(
        f"<th>{name}</th>" for name in ("Bot", "Measure", "Target", "Measured", "Runs", "Result")
    )
    return {
        "Targets": (
            caption,
            f"<table>\n<tr>{headings}</tr>\n{''.join(map(_render_target_row, rows))}</table>",
        )
    }


def build_wave_sections(groups: Mapping[str, Sequence[TrialResult]], wave_count: int) -> Sections:
    """`groups` holds the results by series label."""

    def aggregate_field(field: str, aggregate: Callable[[list[float]], float]) -> dict[str, dict[int, float]]:
        series = {}
        for label, runs in groups.items():
            values_by_wave = defaultdict(list)
            for wave in (wave for run in runs for wave in run.waves):
                values_by_wave[wave.wave].append(getattr(wave, field))
            series[label] = {wave: aggregate(values) for wave, values in sorted(values_by_wave.items())}
        return series

    deaths = {
        label: Counter(run.survived + 1 for run in runs if not run.is_victory)
        for label, runs in groups.items()
    }
    causes = Counter(run.cause_of_death for runs in groups.values() for run in runs if run.cause_of_death)
    alive_targets = {wave: count for wave, count in ALIVE_TARGETS.items() if wave <= wave_count}
    return {
        "Crowd by wave": (
            "The median number of living enemies during a wave, as the median of the runs that reached it.",
            render_wave_chart(
                aggregate_field("alive_median", median), wave_count, "Enemies alive", alive_targets
            ),
        ),
        "Health lost by wave": (
            "The mean of the runs that reached the wave. Damage that the shield absorbed does not count.",
            render_wave_chart(aggregate_field("health_lost", fmean), wave_count, "Health lost"),
        ),
        "Deaths by wave": (
            "The number of runs that ended in each wave.",
            render_stacked_chart(deaths, wave_count, "Deaths"),
        ),
        "Causes of death": (
            f"The last hit, as a share of all deaths. At most the {MAX_CAUSE_COUNT} most frequent are shown.",
            render_bar_chart(
                [
                    Bar(cause, count / causes.total(), f"{count} of {causes.total()}")
                    for cause, count in causes.most_common(MAX_CAUSE_COUNT)
                ]
            ),
        ),
    }


def _render_target_row(row: TargetRow) -> str:
    if row.value is None:
        css_class, measured_cells = "unmeasured", ("", "", "not measured")
    else:
        css_class = "met" if row.is_met else "missed"
        measured_cells = format(row.value, row.format_spec), str(row.run_count), css_class
    cells = "".join(
        f"<td>{escape(cell)}</td>" for cell in (row.bot, row.measure, row.format_target(), *measured_cells)
    )
    return f'<tr class="{css_class}">{cells}</tr>\n'

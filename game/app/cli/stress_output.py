"""Prints the results of the `stress` command."""

import click

from game.app.cli import options
from game.lab.timing import Report

TABLE_COLUMNS = {
    "tick_ms": "tick",
    "tick_p99_ms": "tick 99%",
    "cpu_ms": "CPU",
    "gpu_total_ms": "GPU",
    "frame_ms": "frame",
    "frame_p99_ms": "frame 99%",
}
COLUMN_WIDTH, NAME_WIDTH = 11, 28
MIN_LISTED_MS = 0.01
"""A comparison in the terminal omits the systems and passes that are faster than this on both sides."""


class LoadTable:
    """Prints one row per load as soon as it is measured. With `as_json`, it goes to standard error."""

    def __init__(self, as_json: bool) -> None:
        self._use_stderr, self._has_header = as_json, False

    def print_row(self, report: Report, verdict: str = "") -> None:
        keys = [key for key in TABLE_COLUMNS if key in report]
        if not self._has_header:
            self._has_header = True
            self._print_cells(["bullets", "enemies", *(TABLE_COLUMNS[key] for key in keys)], "(ms)")
        cells = [f"{count:,}" for count in report["counts"]] + [f"{report[key]:.2f}" for key in keys]
        bottleneck = f"{report['bound']}-bound" if "bound" in report else ""
        self._print_cells(cells, f"{verdict}  {bottleneck}".strip())

    def _print_cells(self, cells: list[str], note: str) -> None:
        line = "".join(cell.rjust(COLUMN_WIDTH) for cell in cells)
        click.echo(f"{line}  {note}".rstrip(), err=self._use_stderr)


def print_result(report: Report, as_json: bool) -> None:
    if as_json:
        options.print_report(report, as_json)
        return
    if "points" in report:
        click.echo(f"\nThe curve is in {report['plot']}")
    elif "target_fps" in report:
        load_text = f"{report['max_bullets']:,} bullets and {report['max_enemies']:,} enemies"
        verdict = f"holds {report['target_fps']} FPS up to {load_text}"
        if not report["max_enemies"]:
            verdict = f"does not hold {report['target_fps']} FPS at any load"
        click.echo(f"\n{report['scene']} {verdict}")
    elif "comparison" not in report:
        options.print_report(report, as_json, NAME_WIDTH)
    if "comparison" in report:
        _print_comparison(report["comparison"])


def _print_comparison(comparison: Report) -> None:
    changes = {
        name: change
        for name, change in comparison["changes"].items()
        if "." not in name or max(change["before"], change["after"]) >= MIN_LISTED_MS
    }
    if changes:
        name_width = max(map(len, changes))
        click.echo(f"{'':<{name_width}}{'before':>14}{'after':>14}{'change':>10}")
        for name, change in changes.items():
            before, after = (_format_metric(change[side]) for side in ("before", "after"))
            percentage = "" if change["ratio"] is None else f"{change['ratio'] - 1:+.1%}"
            click.echo(f"{name:<{name_width}}{before:>14}{after:>14}{percentage:>10}")
    else:
        click.echo("The saved result has no load in common with this one.")
    if comparison["differences"]:
        click.echo("\nThe two runs are not directly comparable:")
        for difference in comparison["differences"]:
            click.echo(f"  {difference}")


def _format_metric(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"

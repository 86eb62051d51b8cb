"""The report's charts, as inline SVG elements. matplotlib escapes all text."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import StringIO
from itertools import cycle
from typing import Any, NamedTuple

lazy from matplotlib import style
lazy from matplotlib.artist import Artist
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import Patch
lazy from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
"""The Okabe-Ito palette, which is distinguishable with colour blindness."""
LINE_STYLES = "solid", "dashed", "dotted", "dashdot"
HATCHES = "", "///", "..."
MAX_LABEL_LENGTH = 32
WIDTH_INCHES, ROW_INCHES, MARGIN_INCHES = 8, 0.22, 0.5
STYLE = {
    # Text stays text, so that it is searchable and the browser supplies fonts for any script.
    "svg.fonttype": "none",
    # The default salt is random, which would change the element ids in every report.
    "svg.hashsalt": "sweep",
    # A name from a mod may contain dollar signs.
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.axisbelow": True,
    "axes.edgecolor": "#999999",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#E3E3E3",
    "legend.frameon": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 6,
    "ytick.major.pad": 6,
}


class Bar(NamedTuple):
    label: str
    fraction: float
    annotation: str
    confidence_interval: tuple[float, float] | None = None


def render_bar_chart(rows: Sequence[Bar], axis_maximum: float = 1) -> str:
    """Return horizontal bars on a percentage axis, each with its `annotation` in the right margin."""
    row_count = max(len(rows), 1)
    with _create_axes(ROW_INCHES * row_count, left=0.24, right=0.88) as (figure, axes):
        positions = range(len(rows))
        axes.barh(positions, [row.fraction for row in rows], height=0.7, color=COLOURS[-1])
        for position, row in enumerate(rows):
            axes.text(1.02, position, row.annotation, va="center", transform=axes.get_yaxis_transform())
            if row.confidence_interval:
                axes.plot(row.confidence_interval, (position, position), color="#222222", linewidth=1)
        axes.set_yticks(positions, [_truncate_label(row.label) for row in rows])
        axes.set(xlim=(0, axis_maximum), ylim=(row_count - 0.5, -0.5))
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        # A tall chart repeats its scale at the top.
        axes.tick_params(labeltop=row_count > 20)
        axes.grid(axis="x")
        return _render_svg(figure)


def render_step_chart(series: Mapping[str, Sequence[float]], x_label: str) -> str:
    """Return one step line per entry of `series`, whose values are fractions at x = 0, 1, 2 and so on."""
    with _create_axes(max(3, ROW_INCHES * len(series)), left=0.07, right=0.7) as (figure, axes):
        lines = [
            axes.step(
                range(len(fractions)), fractions, where="post", color=colour, ls=line_style, clip_on=False
            )[0]
            for fractions, colour, line_style in zip(series.values(), cycle(COLOURS), cycle(LINE_STYLES))
        ]
        axes.set(xlabel=x_label, xlim=(0, max(map(len, series.values()), default=2) - 1), ylim=(0, 1))
        axes.xaxis.set_major_locator(MaxNLocator(20, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        _add_legend(axes, lines, list(series))
        return _render_svg(figure)


def render_wave_chart(
    series: Mapping[str, Mapping[int, float]],
    wave_count: int,
    y_label: str,
    targets: Mapping[int, float] | None = None,
) -> str:
    """Return one line per entry of `series`, whose values are keyed by wave, and a marker per target.

    The y axis is logarithmic, since late waves would otherwise flatten the early ones.
    """
    with _create_wave_axes(len(series), wave_count, y_label) as (figure, axes):
        lines = [
            axes.plot(
                list(values), list(values.values()), color=colour, ls=line_style, marker=".", clip_on=False
            )[0]
            for values, colour, line_style in zip(series.values(), cycle(COLOURS), cycle(LINE_STYLES))
        ]
        labels = list(series)
        if targets:
            lines += axes.plot(list(targets), list(targets.values()), "D", color="#222222", fillstyle="none")
            labels.append("Target")
        maximum = max(axes.dataLim.y1, 10) * 1.5
        # The scale is linear below 1, so that it includes 0.
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)
        axes.set_ylim(0, maximum)
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        _add_legend(axes, lines, labels)
        return _render_svg(figure)


def render_stacked_chart(series: Mapping[str, Mapping[int, int]], wave_count: int, y_label: str) -> str:
    """Return a bar per wave, with a segment for each entry of `series`, whose counts are keyed by wave."""
    with _create_wave_axes(len(series), wave_count, y_label) as (figure, axes):
        totals, legend_patches = Counter[int](), []
        for index, counts in enumerate(series.values()):
            cycle_index, colour_index = divmod(index, len(COLOURS))
            bar_style: dict[str, Any] = {
                "facecolor": COLOURS[colour_index],
                "edgecolor": "white",
                "hatch": HATCHES[cycle_index % len(HATCHES)],
            }
            axes.bar(
                list(counts), list(counts.values()), bottom=[totals[wave] for wave in counts], **bar_style
            )
            totals.update(counts)
            legend_patches.append(Patch(**bar_style))
        axes.set_ylim(0, max(totals.values(), default=1))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        _add_legend(axes, legend_patches, list(series))
        return _render_svg(figure)


def _add_legend(axes: Axes, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    if handles:
        labels = [_truncate_label(label) for label in labels]
        axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.01, 1), handlelength=3)


@contextmanager
def _create_wave_axes(series_count: int, wave_count: int, y_label: str) -> Iterator[tuple[Figure, Axes]]:
    with _create_axes(max(2.4, ROW_INCHES * (series_count + 1)), left=0.09, right=0.7) as (figure, axes):
        axes.set(xlabel="Wave", ylabel=y_label, xlim=(0.4, wave_count + 0.6))
        axes.xaxis.set_major_locator(MaxNLocator(21, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.grid(axis="y")
        yield figure, axes


@contextmanager
def _create_axes(height_inches: float, left: float, right: float) -> Iterator[tuple[Figure, Axes]]:
    """`left` and `right` are fractions of the width. The user's matplotlibrc has no effect in the context."""
    with style.context(["default", STYLE]), warnings.catch_warnings():
        # matplotlib's font only measures the text; the browser draws it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        total_height = height_inches + 1.6 * MARGIN_INCHES
        figure = Figure((WIDTH_INCHES, total_height))
        bounds = left, MARGIN_INCHES / total_height, right - left, height_inches / total_height
        yield figure, figure.add_axes(bounds)


def _render_svg(figure: Figure) -> str:
    buffer = StringIO()
    figure.savefig(buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    document = buffer.getvalue()
    return document[document.index("<svg") :]


def _truncate_label(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= MAX_LABEL_LENGTH else label[: MAX_LABEL_LENGTH - 1] + "…"

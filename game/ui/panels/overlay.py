"""The performance overlay: graphs of CPU and GPU time, counters, and what bounds the frame."""

from collections.abc import Sequence
from math import ceil

from game.core.frame_profile import FrameProfile, FrameStatistics
from game.ui.panels.frame_graph import FrameGraph
from game.ui.panels.overlay_readout import (
    MAX_SYSTEM_ROWS,
    PASS_COLOURS,
    STAGE_COLOURS,
    Figure,
    Readout,
    build_readout,
)
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import (
    CENTRE,
    RIGHT,
    TextSpan,
    draw_label,
    draw_name_value,
    draw_panel,
    draw_pill,
)

REFRESH_SECONDS = 0.5
"""Figures that change in every frame are unreadable, and their text is expensive to lay out."""
OVERLAY_WIDTH, STRIP_WIDTH, STRIP_HEIGHT = 316, 440, 16
ROW_HEIGHT, COLUMN_GAP, SWATCH_SIZE = 16, 14, 8
HEADER_ROWS, GRAPH_ROWS, GAP_ROWS = 1.6, 2.6, 0.3
NAME_FONT, VALUE_FONT = theme.SMALL_FONT.copy_with_size(12), theme.SMALL_HEAVY_FONT.copy_with_size(12)


class PerformanceOverlay:
    def __init__(self) -> None:
        self.is_visible = False
        self.readout: Readout | None = None
        self._statistics = FrameStatistics()
        self._cpu_graph, self._gpu_graph = FrameGraph(STAGE_COLOURS), FrameGraph(PASS_COLOURS)
        self._seconds_until_refresh = 0.0

    def update(self, ui: Ui, frames: Sequence[FrameProfile], seconds: float, quality: str) -> None:
        """Add the newly completed `frames`, and refresh the figures if they are due."""
        for frame in frames:
            self._statistics.add_frame(frame)
            if frame.is_serialised or not frame.is_software:
                self._cpu_graph.add_frame(frame.stage_ms)
                self._gpu_graph.add_frame(frame.pass_ms)
        self._seconds_until_refresh -= seconds
        if self._seconds_until_refresh <= 0 and self._statistics.frame_count:
            self.readout = build_readout(ui.text, self._statistics, quality)
            self._statistics, self._seconds_until_refresh = FrameStatistics(), REFRESH_SECONDS
            self._cpu_graph.fit_scale()
            self._gpu_graph.fit_scale()

    def draw(self, ui: Ui) -> None:
        if not self.readout:
            return
        if not ui.free_rect:
            _draw_status_bar(ui, ui.screen.align_child(STRIP_WIDTH, STRIP_HEIGHT, 1, 1), self.readout)
            return
        graphs = self._cpu_graph, self._gpu_graph
        graph_rects = _draw_readout(ui, ui.free_rect, self.readout, tuple(graph.max_ms for graph in graphs))
        for graph, rect in zip(graphs, graph_rects, strict=True):
            graph.draw(ui, rect)


@cache_quads
def _draw_status_bar(ui: Ui, rect: Rect, readout: Readout) -> None:
    """Draw a one-line summary in the margin, the only free area in shops and menus."""
    ui.canvas.draw_box(rect, theme.OUTLINE_COLOUR, 6)
    draw_label(ui, rect.inset_by(8, 0), readout.summary_text, NAME_FONT, align=CENTRE)


@cache_quads
def _draw_readout(ui: Ui, bounds: Rect, readout: Readout, graph_scales_ms: tuple[float, ...]) -> list[Rect]:
    """Draw everything but the graphs, and return the rects of the CPU graph and the GPU graph."""
    graph_sections = (readout.cpu, readout.stages), (readout.gpu, readout.passes)
    section_rows = [
        HEADER_ROWS,
        *(1 + GRAPH_ROWS + GAP_ROWS + ceil(len(legend) / 2) for _, legend in graph_sections),
        ceil(len(readout.metrics) / 2),
        1 + MAX_SYSTEM_ROWS,
    ]
    row_count = sum(section_rows) + GAP_ROWS * (len(section_rows) - 1)
    height = min(ROW_HEIGHT * row_count + 2 * theme.GAP, bounds.h)
    remaining_rect = draw_panel(ui, bounds.align_child(OVERLAY_WIDTH, height, 0, 0))
    row_height, section_rects = remaining_rect.h / row_count, []
    for rows in section_rows:
        section_rect, remaining_rect = remaining_rect.cut_top(rows * row_height, GAP_ROWS * row_height)
        section_rects.append(section_rect)
    header_rect, cpu_rect, gpu_rect, metrics_rect, systems_rect = section_rects

    status_colour = theme.POSITIVE_COLOUR if readout.is_within_budget else theme.NEGATIVE_COLOUR
    draw_label(ui, header_rect, readout.fps_text, theme.HEADING_FONT, status_colour)
    draw_pill(ui, header_rect, readout.verdict_text, status_colour, RIGHT)
    graph_rects = []
    for rect, (total, legend), max_ms in zip(
        (cpu_rect, gpu_rect), graph_sections, graph_scales_ms, strict=True
    ):
        heading_rect, body_rect = rect.cut_top(row_height)
        graph_rect, legend_rect = body_rect.cut_top(GRAPH_ROWS * row_height, GAP_ROWS * row_height)
        scale_text = ui.text("PROFILER_SCALE", ms=f"{max_ms:g}")
        _draw_heading(ui, heading_rect, f"{total.name}  {total.value_text}", scale_text)
        graph_rects.append(graph_rect)
        _draw_figures(ui, legend_rect, legend, row_height, column_count=2)
    for rect in (metrics_rect, systems_rect):
        ui.canvas.draw_box(
            (rect.x, round(rect.y - GAP_ROWS * row_height / 2), rect.w, 1), theme.BORDER_COLOUR
        )
    _draw_figures(ui, metrics_rect, readout.metrics, row_height, column_count=2)
    heading_rect, table_rect = systems_rect.cut_top(row_height)
    _draw_heading(ui, heading_rect, ui.text("PROFILER_SYSTEMS"), ui.text("PROFILER_PER_TICK"))
    _draw_figures(ui, table_rect, readout.systems, row_height, column_count=1)
    return graph_rects


def _draw_heading(ui: Ui, rect: Rect, title: str, note: str) -> None:
    draw_name_value(ui, rect, TextSpan(title, font=VALUE_FONT), TextSpan(note, theme.MUTED_COLOUR, NAME_FONT))


def _draw_figures(
    ui: Ui, rect: Rect, figures: Sequence[Figure], row_height: float, column_count: int
) -> None:
    """Draw `figures` in row-major order."""
    column_rects = rect.cut_top(row_height)[0].split_columns(column_count, COLUMN_GAP)
    for index, figure in enumerate(figures):
        row, column = divmod(index, column_count)
        cell_rect = column_rects[column].offset_by(0, row * row_height)
        if figure.swatch_colour:
            swatch_rect, cell_rect = cell_rect.cut_left(SWATCH_SIZE, 5)
            ui.canvas.draw_box(swatch_rect.align_child(SWATCH_SIZE, SWATCH_SIZE), figure.swatch_colour, 2)
        draw_name_value(
            ui,
            cell_rect,
            TextSpan(figure.name, theme.MUTED_COLOUR, NAME_FONT),
            TextSpan(figure.value_text, font=VALUE_FONT),
        )

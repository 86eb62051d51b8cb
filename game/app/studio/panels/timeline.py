"""A timeline of a clip's events and poses, with scrubbing and dragging."""

from typing import NamedTuple

from slimgui import imgui

from game.app.studio.clip_flags import ClipWarning, find_strike_intervals, tick_to_fraction
from game.app.studio.sources.field_reference import FieldReference
from game.app.studio.style import pack_colour
from game.app.studio.widgets import get_mouse_position, reserve_canvas, to_xy
from game.content.records.clips import Clip, TimedEvent, WindowEvent
from game.gfx.colour import Colour
from game.ui.toolkit import theme

ROW_HEIGHT, LABEL_WIDTH, END_MARGIN, HANDLE_HIT_RADIUS = 22, 120, 14, 7
EVENT_COLOURS = {
    "hitbox": theme.HEALTH_COLOUR,
    "cancel": theme.PRIMARY_COLOUR,
    "motion": theme.INFO_COLOUR,
    "parry": theme.XP_COLOUR,
    "perfect_parry": theme.GOLD,
    "poise": theme.SOUL_COLOUR,
    "invulnerable": theme.SOUL_COLOUR,
}
SEVERITY_COLOURS = {"bad": theme.NEGATIVE_COLOUR, "drifted": theme.GOLD, "rounded": theme.MUTED_COLOUR}

TimelineItem = tuple[str, int]
"""The clip field, "events" or "poses", and an index into it."""


class DragState(NamedTuple):
    item: TimelineItem
    field_names: tuple[str, ...]
    initial_value: TimedEvent
    start_tick: float
    """The pointer position when the drag started, in ticks."""


class Timeline:
    def __init__(self) -> None:
        self.selected_item: TimelineItem | None = None
        self._drag_state: DragState | None = None
        self._origin, self._tick_width = 0j, 1.0

    def compute_position(self, tick: float, row: float) -> complex:
        """Return the screen position of `tick` in `row`.

        Row 0 is the ruler, row 1 the poses, and the remaining rows the events.
        """
        return self._origin + complex(tick * self._tick_width, row * ROW_HEIGHT)

    def draw(
        self, clip_reference: FieldReference, clip: Clip, warnings: list[ClipWarning], age_ticks: int | None
    ) -> int | None:
        """Draw the timeline and return the tick to scrub to, if any."""
        width, row_count = imgui.get_content_region_avail()[0], len(clip.events) + 2
        self._origin = reserve_canvas("timeline", complex(width, row_count * ROW_HEIGHT)) + LABEL_WIDTH
        self._tick_width = max(width - LABEL_WIDTH - END_MARGIN, 1) / clip.duration_ticks
        draw_list = imgui.get_window_draw_list()
        self._draw_grid(clip, row_count)
        self._draw_row_label("poses", 1, theme.TEXT_COLOUR)
        for index, pose in enumerate(clip.poses):
            self._draw_marker(
                pose.at * clip.duration_ticks,
                1,
                theme.LIGHT_FILL_SHADED,
                self.selected_item == ("poses", index),
            )
        for index, event in enumerate(clip.events):
            max_severity = next(
                (warning.severity for warning in warnings if warning.event_index == index), "rounded"
            )
            has_warning, row = max_severity != "rounded", index + 2
            self._draw_row_label(
                event.kind + " !" * has_warning,
                row,
                SEVERITY_COLOURS[max_severity] if has_warning else theme.TEXT_COLOUR,
            )
            colour, is_selected, span = (
                EVENT_COLOURS.get(event.kind, theme.MUTED_COLOUR),
                self.selected_item == ("events", index),
                clip.get_tick_range(event),
            )
            # The translucent bar shows the ticks on which the event is actually active.
            self._draw_bar(span.start, span.stop, row, 1, pack_colour(colour, 0.3))
            if isinstance(event, WindowEvent):
                endpoints = event.at * clip.duration_ticks, event.until * clip.duration_ticks
                if is_selected:
                    self._draw_bar(*endpoints, row, 3, pack_colour(theme.TEXT_COLOUR))
                self._draw_bar(*endpoints, row, 5, pack_colour(colour))
            else:
                self._draw_marker(event.at * clip.duration_ticks, row, colour, is_selected)
        if age_ticks is not None:
            draw_list.add_rect_filled(
                to_xy(self.compute_position(age_ticks, 0)),
                to_xy(self.compute_position(age_ticks + 1, row_count)),
                pack_colour(theme.TEXT_COLOUR, 0.12),
            )
            draw_list.add_line(
                to_xy(self.compute_position(age_ticks, 0)),
                to_xy(self.compute_position(age_ticks, row_count)),
                pack_colour(theme.TEXT_COLOUR),
                2,
            )
        return self._handle_input(clip_reference, clip)

    def _draw_grid(self, clip: Clip, row_count: int) -> None:
        draw_list = imgui.get_window_draw_list()
        draw_list.add_rect_filled(
            to_xy(self.compute_position(0, 1)),
            to_xy(self.compute_position(clip.duration_ticks, row_count)),
            pack_colour(theme.INSET_FILL),
        )
        self._draw_row_label("tick", 0, theme.MUTED_COLOUR)
        label_interval = next((step for step in (1, 2, 5, 10, 30) if step * self._tick_width > 28), 60)
        for tick in range(0, clip.duration_ticks + 1, 1 if self._tick_width > 6 else label_interval):
            draw_list.add_line(
                to_xy(self.compute_position(tick, 0.8)),
                to_xy(self.compute_position(tick, row_count)),
                pack_colour(theme.BORDER_COLOUR, 0.6),
            )
            if tick % label_interval == 0 and tick < clip.duration_ticks:
                draw_list.add_text(
                    to_xy(self.compute_position(tick, 0) + 4), pack_colour(theme.MUTED_COLOUR), str(tick)
                )
        for start, end in (
            find_strike_intervals(clip) if any(event.kind == "hitbox" for event in clip.events) else ()
        ):
            self._draw_bar(start, end, 1, 2, pack_colour(theme.HEALTH_COLOUR, 0.35))
            if (end - start) * self._tick_width > 60:
                draw_list.add_text(
                    to_xy(self.compute_position((start + end) / 2, 1) - 18 + 3j),
                    pack_colour(theme.TEXT_COLOUR),
                    "strike",
                )

    def _draw_row_label(self, text: str, row: int, colour: Colour) -> None:
        imgui.get_window_draw_list().add_text(
            to_xy(self.compute_position(0, row) - LABEL_WIDTH + 3j), pack_colour(colour), text
        )

    def _draw_bar(self, start: float, end: float, row: int, inset: float, colour: int) -> None:
        corners = (
            to_xy(self.compute_position(start, row) + inset * 1j),
            to_xy(self.compute_position(end, row + 1) - inset * 1j),
        )
        imgui.get_window_draw_list().add_rect_filled(*corners, colour, 3)

    def _draw_marker(self, tick: float, row: int, colour: Colour, is_selected: bool) -> None:
        draw_list, position = imgui.get_window_draw_list(), to_xy(self.compute_position(tick, row + 0.5))
        draw_list.add_ngon_filled(
            position,
            10 if is_selected else 8,
            pack_colour(theme.TEXT_COLOUR if is_selected else theme.OUTLINE_COLOUR),
            4,
        )
        draw_list.add_ngon_filled(position, 7, pack_colour(theme.GOLD if is_selected else colour), 4)

    def _handle_input(self, clip_reference: FieldReference, clip: Clip) -> int | None:
        pointer = get_mouse_position() - self._origin
        tick, row = pointer.real / self._tick_width, int(pointer.imag // ROW_HEIGHT)
        if imgui.is_item_activated():
            self._drag_state = self._hit_test(clip, tick, row)
            if self._drag_state or 2 <= row < len(clip.events) + 2:
                self.selected_item = self._drag_state.item if self._drag_state else ("events", row - 2)
        if not imgui.is_item_active():
            return None
        if not self._drag_state:
            return int(tick) if tick > -1 else None
        if imgui.is_mouse_dragging(imgui.MouseButton.LEFT, 3):
            return self._apply_drag(clip_reference, clip, self._drag_state, tick)
        return None

    def _hit_test(self, clip: Clip, tick: float, row: int) -> DragState | None:
        tolerance_ticks = HANDLE_HIT_RADIUS / self._tick_width
        if row == 1 and clip.poses:
            index, pose = min(
                enumerate(clip.poses), key=lambda pair: abs(pair[1].at * clip.duration_ticks - tick)
            )
            return (
                DragState(("poses", index), ("at",), pose, tick)
                if abs(pose.at * clip.duration_ticks - tick) < tolerance_ticks
                else None
            )
        if not 0 <= row - 2 < len(clip.events):
            return None
        event = clip.events[row - 2]
        field_names = ("at", "until") if isinstance(event, WindowEvent) else ("at",)
        endpoints = {name: getattr(event, name) * clip.duration_ticks - tick for name in field_names}
        nearest = min(endpoints, key=lambda name: abs(endpoints[name]))
        if abs(endpoints[nearest]) < tolerance_ticks:
            return DragState(("events", row - 2), (nearest,), event, tick)
        return (
            DragState(("events", row - 2), field_names, event, tick)
            if endpoints["at"] < 0 < endpoints.get("until", 0)
            else None
        )

    def _apply_drag(
        self, clip_reference: FieldReference, clip: Clip, drag_state: DragState, tick: float
    ) -> int:
        """Move the dragged item and return the tick to preview.

        Movement snaps to whole ticks unless Shift is held.
        """
        (group, index), is_snap_disabled, length = (
            drag_state.item,
            imgui.get_io().key_shift,
            clip.duration_ticks,
        )
        initial_ticks = {
            field: getattr(drag_state.initial_value, field) * length for field in drag_state.field_names
        }
        offset_ticks, min_tick, max_tick = tick - drag_state.start_tick, 0.0, float(length)
        if not is_snap_disabled:
            initial_ticks, offset_ticks = (
                {field: round(start) for field, start in initial_ticks.items()},
                round(offset_ticks),
            )
        if isinstance(drag_state.initial_value, WindowEvent) and drag_state.field_names == ("at",):
            max_tick = round(drag_state.initial_value.until * length) - 1
        elif drag_state.field_names == ("until",):
            min_tick = round(drag_state.initial_value.at * length) + 1
        elif group == "events" and len(drag_state.field_names) == 1:
            max_tick -= 1
        offset_ticks = min(
            max(offset_ticks, min_tick - min(initial_ticks.values())), max_tick - max(initial_ticks.values())
        )
        times = {
            field: tick_to_fraction(clip, start + offset_ticks) for field, start in initial_ticks.items()
        }
        items = getattr(clip, group)
        if index < len(items) and any(getattr(items[index], field) != time for field, time in times.items()):
            (clip_reference / group / index).update_fields(**times)
        return round(min(initial_ticks.values()) + offset_ticks)

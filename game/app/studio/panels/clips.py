"""The clips tab: a timeline, a live preview and the warnings for each of the hero's clips."""

from cmath import rect
from math import radians

from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.clip_flags import ClipWarning, compute_snapped_times, find_clip_warnings
from game.app.studio.fields import draw_record_fields
from game.app.studio.panels.panel import Panel
from game.app.studio.panels.timeline import ROW_HEIGHT, SEVERITY_COLOURS, Timeline
from game.app.studio.scenes.clip_preview import ClipPreviewScene
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.field_reference import FieldReference
from game.app.studio.sources.json_text import KeyPath
from game.app.studio.style import pack_colour
from game.content.records.clips import Clip, Hitbox
from game.sim.state.hero import get_active_clip_events
from game.ui.toolkit import theme
from game.ui.toolkit.layout import Rect

ARC_SEGMENT_COUNT = 40


class ClipsPanel(Panel):
    scene: ClipPreviewScene

    def __init__(self, edit_buffer: EditBuffer) -> None:
        super().__init__(edit_buffer)
        self.scene, self.timeline = ClipPreviewScene(self.app_context), Timeline()
        self._warning_cache: dict[str, tuple[Clip, list[ClipWarning]]] = {}

    def compute_top_height(self, available_height: float) -> float:
        return min(
            (len(self.scene.clip.events) + 2) * ROW_HEIGHT + imgui.get_frame_height() + 24,
            available_height * 0.6,
        )

    def draw_top_pane(self) -> None:
        scene, clip = self.scene, self.scene.clip
        is_playing, age_ticks = scene.paused_tick is None, scene.age_ticks
        if widgets.draw_button(
            "Hold###play" if is_playing else "Play###play", "The arrow keys step by a tick."
        ):
            scene.pause_at_tick(age_ticks or 0) if is_playing else scene.select_clip(clip.id)
        imgui.same_line()
        if widgets.draw_button("Snap to ticks", "Write each event on the ticks where it already plays."):
            self.snap_events_to_ticks()
        imgui.same_line()
        imgui.text_disabled(
            f"{clip.duration_ticks} ticks. Drag the ruler to scrub, or an event to move it. Shift: finely."
        )
        with widgets.open_child_region("timeline"):
            target_tick = self.timeline.draw(self._clip_reference, clip, self._get_warnings(clip), age_ticks)
        tick_delta = imgui.is_key_pressed(imgui.Key.KEY_RIGHT_ARROW) - imgui.is_key_pressed(
            imgui.Key.KEY_LEFT_ARROW
        )
        if tick_delta and not imgui.get_io().want_text_input:
            target_tick = (age_ticks or 0) + tick_delta
        if target_tick is not None and target_tick != scene.paused_tick:
            scene.pause_at_tick(target_tick)

    def snap_events_to_ticks(self) -> None:
        clip = self.scene.clip
        changes: dict[KeyPath, float] = {
            ("events", index, field): fraction
            for index, event in enumerate(clip.events)
            for field, fraction in compute_snapped_times(clip, event).items()
        }
        self.edit_buffer.apply_edit("clips", clip.id, changes)

    def draw_sidebar(self) -> None:
        with widgets.open_child_region("clips", imgui.get_content_region_avail()[1] * 0.26, True):
            for clip in self.app_context.resources.catalog.clips:
                max_severity = next(
                    (
                        warning.severity
                        for warning in self._get_warnings(clip)
                        if warning.severity != "rounded"
                    ),
                    None,
                )
                detail = (
                    (max_severity, SEVERITY_COLOURS[max_severity])
                    if max_severity
                    else (clip.stance, theme.MUTED_COLOUR)
                )
                is_edited = FieldReference(self.edit_buffer, "clips", clip.id).is_edited
                if widgets.draw_list_item(clip.id, clip is self.scene.clip, is_edited, *detail):
                    self.scene.select_clip(clip.id)
                    self.timeline.selected_item = None
        clip = self.scene.clip
        with widgets.open_child_region("clip"):
            imgui.separator_text(clip.id)
            draw_record_fields(self._clip_reference, clip)
            # The warning list changes length during a drag, so draw the selection's sliders above it.
            if (selection := self.timeline.selected_item) and selection[1] < len(
                items := getattr(clip, selection[0])
            ):
                imgui.separator_text(getattr(items[selection[1]], "kind", "pose"))
                draw_record_fields(self._clip_reference / selection[0] / selection[1], items[selection[1]])
            imgui.separator_text("Flags")
            for severity, event_index, message in self._get_warnings(clip):
                event_label = "" if event_index is None else f" {clip.events[event_index].kind}"
                widgets.draw_wrapped_text(
                    f"{severity.capitalize()}{event_label}: {message}", SEVERITY_COLOURS[severity]
                )
            if not self._get_warnings(clip):
                widgets.draw_wrapped_text("Nothing looks wrong.", theme.POSITIVE_COLOUR)

    def draw_overlay(self, scene_rect: Rect) -> None:
        """Draw each hitbox outline, filled while it is active, and the clip's warnings."""
        scene, draw_list = self.scene, imgui.get_window_draw_list()
        hero, units_per_pixel = scene.arena.battle.player.hero, scene_rect.w / scene.viewport[2]
        active_events = (
            [] if hero.is_diving else get_active_clip_events(hero, self.app_context.resources.catalog)
        )
        for hitbox in (event for event in scene.clip.events if isinstance(event, Hitbox)):
            reach = hitbox.reach * (scene.weapon.reach if hitbox.category == "melee" else 1)
            world_points = (
                complex(hero.x, hero.y) + local_point * complex(hero.facing_x, hero.facing_y)
                for local_point in _compute_hitbox_outline(hitbox, reach)
            )
            points = [
                widgets.to_xy(
                    complex(scene_rect.x, scene_rect.y) + scene.world_to_screen(world_point) * units_per_pixel
                )
                for world_point in world_points
            ]
            if is_active := hitbox in active_events:
                draw_list.add_concave_poly_filled(points, pack_colour(theme.HEALTH_COLOUR, 0.25))
            colour = pack_colour(theme.HEALTH_COLOUR) if is_active else pack_colour(theme.TEXT_COLOUR, 0.3)
            draw_list.add_polyline(points, colour, imgui.DrawFlags.CLOSED, 2)
        if warnings := [
            warning for warning in self._get_warnings(scene.clip) if warning.severity != "rounded"
        ]:
            for warning in warnings:
                event_label = (
                    "" if warning.event_index is None else f"{scene.clip.events[warning.event_index].kind}: "
                )
                text_position = complex(scene_rect.x + 12, scene_rect.y + 8 + 20 * warnings.index(warning))
                draw_list.add_text(
                    widgets.to_xy(text_position),
                    pack_colour(SEVERITY_COLOURS[warning.severity]),
                    event_label + warning.message,
                )

    @property
    def _clip_reference(self) -> FieldReference:
        return FieldReference(self.edit_buffer, "clips", self.scene.clip.id)

    def _get_warnings(self, clip: Clip) -> list[ClipWarning]:
        if clip.id not in self._warning_cache or self._warning_cache[clip.id][0] is not clip:
            self._warning_cache[clip.id] = clip, find_clip_warnings(clip)
        return self._warning_cache[clip.id][1]


def _compute_hitbox_outline(hitbox: Hitbox, reach: float) -> list[complex]:
    """Return the polygon of `hitbox` relative to a hero facing right."""
    if hitbox.width:
        half_width = hitbox.width / 2 * 1j
        return [-half_width, reach - half_width, reach + half_width, half_width]
    arc_points = [
        rect(reach, radians(hitbox.arc) * (index / ARC_SEGMENT_COUNT - 0.5))
        for index in range(ARC_SEGMENT_COUNT + 1)
    ]
    return arc_points[1:] if hitbox.arc == 360 else [0j, *arc_points]

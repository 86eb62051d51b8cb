"""An enlarged sprite view with draggable handles for the pivot and the sockets."""

from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.field_reference import FieldReference
from game.app.studio.style import pack_colour
from game.app.studio.widgets import get_mouse_position, to_xy
from game.content.records.effects import DEFAULT_RIG, Point
from game.gfx.atlas import Atlas
from game.gfx.imgui_renderer import ATLAS_TEXTURE_ID
from game.ui.toolkit import theme

HANDLE_HIT_RADIUS = 12
MARGIN_FACTOR = 1.12


class RigView:
    def __init__(self, edit_buffer: EditBuffer) -> None:
        self._edit_buffer = edit_buffer
        self._dragged_handle: str | None = None
        self._is_editing_default = False
        self.handle_positions: dict[str, complex] = {}
        """The screen position of each handle in the last frame."""

    def draw(self, atlas: Atlas, sprite: str) -> None:
        left, top, right, bottom = atlas.index[sprite]["pixels"]
        imgui.separator_text(f"{sprite}   {right - left:g} × {bottom - top:g} at {left:g}, {top:g}")
        points = self._collect_rig_points(sprite)
        width, height = imgui.get_content_region_avail()
        controls_height = (len(points) + 1) * imgui.get_frame_height_with_spacing() + 6
        self._draw_preview(atlas, sprite, points, complex(width, max(height - controls_height, 160)))
        for name, (field_reference, point) in points.items():
            hint = "In widths of the sprite, from its middle."
            widgets.draw_label(name, hint, field_reference.is_edited)
            widgets.draw_slider(field_reference, point, -1, 1, hint)
        self._is_editing_default = imgui.checkbox("Edit the default rig instead", self._is_editing_default)[1]
        widgets.draw_tooltip("It gives every sprite the sockets that its own rig leaves out.")

    def _collect_rig_points(self, sprite: str) -> dict[str, tuple[FieldReference, Point]]:
        catalog, rig_id = (
            self._edit_buffer.app_context.resources.catalog,
            DEFAULT_RIG if self._is_editing_default else sprite,
        )
        field_reference, rig = FieldReference(self._edit_buffer, "rigs", rig_id), catalog.get_rig(rig_id)
        sockets = catalog.rigs[DEFAULT_RIG].sockets | rig.sockets
        return {"pivot": (field_reference / "pivot", rig.pivot)} | {
            f"{name} socket": (field_reference / "sockets" / name, point) for name, point in sockets.items()
        }

    def _draw_preview(
        self,
        atlas: Atlas,
        sprite: str,
        points: dict[str, tuple[FieldReference, Point]],
        available_size: complex,
    ) -> None:
        top_left, draw_list = widgets.reserve_canvas("rig", available_size), imgui.get_window_draw_list()
        uv_rect, quad = atlas.frame_table[sprite]
        half_extent = max(0.5, abs(quad[1]), abs(quad[3]))
        centre, scale = (
            top_left + available_size / 2,
            min(available_size.real, available_size.imag / 2 / half_extent) / MARGIN_FACTOR,
        )
        bounds = to_xy(centre + complex(*quad[:2]) * scale), to_xy(centre + complex(*quad[2:]) * scale)
        draw_list.push_clip_rect(to_xy(top_left), to_xy(top_left + available_size), True)
        draw_list.add_rect_filled(
            to_xy(top_left), to_xy(top_left + available_size), pack_colour(theme.BACKGROUND_FILL), 6
        )
        for axis_offset in (available_size.real / 2, 1j * available_size.imag / 2):
            draw_list.add_line(
                to_xy(centre - axis_offset), to_xy(centre + axis_offset), pack_colour(theme.TEXT_COLOUR, 0.12)
            )
        draw_list.add_image(ATLAS_TEXTURE_ID, *bounds, (uv_rect[0], uv_rect[1]), (uv_rect[2], uv_rect[3]))
        draw_list.add_rect(*bounds, pack_colour(theme.INFO_COLOUR, 0.7))
        self.handle_positions = {
            name: centre + complex(*point) * scale for name, (_, point) in points.items()
        }
        nearest_handle = min(
            self.handle_positions, key=lambda name: abs(self.handle_positions[name] - get_mouse_position())
        )
        hovered_handle = (
            nearest_handle
            if imgui.is_item_hovered()
            and abs(self.handle_positions[nearest_handle] - get_mouse_position()) < HANDLE_HIT_RADIUS
            else None
        )
        if imgui.is_item_activated() or not imgui.is_item_active():
            self._dragged_handle = hovered_handle if imgui.is_item_activated() else None
        if self._dragged_handle in points and imgui.is_mouse_dragging(imgui.MouseButton.LEFT, 1):
            clamped_offset = (
                min(max(offset, 0), limit)
                for offset, limit in zip(
                    to_xy(get_mouse_position() - top_left), to_xy(available_size), strict=True
                )
            )
            point = (top_left + complex(*clamped_offset) - centre) / scale
            points[self._dragged_handle][0].set_value(
                (round(point.real, 2) + 0.0, round(point.imag, 2) + 0.0)
            )
        for name, position in reversed(self.handle_positions.items()):
            _draw_handle(
                name.removesuffix(" socket"),
                position,
                name == "pivot",
                name == (self._dragged_handle or hovered_handle),
            )
        draw_list.pop_clip_rect()


def _draw_handle(name: str, position: complex, is_pivot: bool, is_highlighted: bool) -> None:
    draw_list = imgui.get_window_draw_list()
    colour, side_count = (theme.GOLD, 4) if is_pivot else (theme.XP_COLOUR, 16)
    draw_list.add_ngon_filled(
        to_xy(position), 7 + 2 * is_highlighted, pack_colour(theme.OUTLINE_COLOUR), side_count
    )
    draw_list.add_ngon_filled(to_xy(position), 5 + 2 * is_highlighted, pack_colour(colour), side_count)
    # The pivot often overlaps a socket, so its label is drawn on the opposite side.
    size = complex(*imgui.calc_text_size(name))
    text_position = position - 8j + (-size.real - 14 if is_pivot else 14)
    draw_list.add_rect_filled(
        to_xy(text_position - 3), to_xy(text_position + size + 3), pack_colour(theme.OUTLINE_COLOUR, 0.75), 4
    )
    draw_list.add_text(to_xy(text_position), pack_colour(colour), name)

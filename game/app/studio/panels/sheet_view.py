"""A view of the atlas texture with panning, zooming and sprite selection."""

from collections.abc import Collection, Sequence

from slimgui import imgui

from game.app.studio.style import pack_colour
from game.app.studio.widgets import get_mouse_position, reserve_canvas, to_xy
from game.gfx.atlas import Atlas
from game.gfx.imgui_renderer import ATLAS_TEXTURE_ID
from game.ui.toolkit import theme

ZOOM_STEP, MIN_ZOOM, MAX_ZOOM = 1.3, 0.03, 16
CLICK_TOLERANCE = 4


class SheetView:
    def __init__(self) -> None:
        self.should_draw_bounds = True
        self._view_centre = 0j
        self._zoom: float | None = None
        """None fits the whole texture in the view."""

    def zoom_to_fit(self) -> None:
        self._zoom = None

    def focus_region(self, region_px: Sequence[float]) -> None:
        self._view_centre = complex(region_px[0] + region_px[2], region_px[1] + region_px[3]) / 2
        self._zoom = max(self._zoom or 0, 0.8)

    def draw(
        self, atlas: Atlas, selected_sprite: str, matching_sprites: Collection[str] | None
    ) -> str | None:
        """Draw `atlas` and return the clicked sprite, if any.

        Sprites outside `matching_sprites` are dimmed, unless it is None.
        """
        available_size, texture_size = (
            complex(*imgui.get_content_region_avail()),
            complex(*atlas.texture.size),
        )
        top_left = reserve_canvas("sheet", available_size)
        centre, is_hovered = top_left + available_size / 2, imgui.is_item_hovered()
        zoom = self._update_pan_and_zoom(centre, available_size, texture_size)
        origin = centre - self._view_centre * zoom
        draw_list = imgui.get_window_draw_list()
        draw_list.push_clip_rect(to_xy(top_left), to_xy(top_left + available_size), True)
        draw_list.add_rect_filled(
            to_xy(top_left), to_xy(top_left + available_size), pack_colour(theme.INSET_FILL)
        )
        draw_list.add_rect_filled(
            to_xy(origin), to_xy(origin + texture_size * zoom), pack_colour(theme.RAISED_FILL)
        )
        draw_list.add_image(ATLAS_TEXTURE_ID, to_xy(origin), to_xy(origin + texture_size * zoom))
        hovered_sprite, pointer, highlighted_sprites = (
            None,
            (get_mouse_position() - origin) / zoom,
            set(atlas.index if matching_sprites is None else matching_sprites),
        )
        for name, sprite in atlas.index.items():
            left, top, right, bottom = sprite["pixels"]
            box = to_xy(origin + complex(left, top) * zoom), to_xy(origin + complex(right, bottom) * zoom)
            if is_hovered and left <= pointer.real < right and top <= pointer.imag < bottom:
                hovered_sprite = name
                imgui.set_tooltip(f"{name}   {right - left:g} × {bottom - top:g}")
            if name not in highlighted_sprites:
                draw_list.add_rect_filled(*box, pack_colour(theme.RAISED_FILL, 0.85))
            if name in (selected_sprite, hovered_sprite):
                draw_list.add_rect(
                    *box,
                    pack_colour(theme.GOLD if name == selected_sprite else theme.TEXT_COLOUR),
                    thickness=2,
                )
            elif self.should_draw_bounds and name in highlighted_sprites:
                draw_list.add_rect(
                    *box, pack_colour(theme.INFO_COLOUR, 0.35 if matching_sprites is None else 1)
                )
        draw_list.pop_clip_rect()
        drag_distance = abs(complex(*imgui.get_mouse_drag_delta()))
        return hovered_sprite if imgui.is_item_deactivated() and drag_distance < CLICK_TOLERANCE else None

    def _update_pan_and_zoom(self, centre: complex, available_size: complex, texture_size: complex) -> float:
        io, zoom = imgui.get_io(), self._zoom
        if zoom is None:
            zoom, self._view_centre = (
                max(
                    min(available_size.real / texture_size.real, available_size.imag / texture_size.imag),
                    MIN_ZOOM,
                ),
                texture_size / 2,
            )
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton.LEFT):
            self._view_centre, self._zoom = self._view_centre - complex(*io.mouse_delta) / zoom, zoom
        if imgui.is_item_hovered() and io.mouse_wheel:
            self._zoom = min(max(zoom * ZOOM_STEP**io.mouse_wheel, MIN_ZOOM), MAX_ZOOM)
            # Keep the point under the pointer fixed while zooming.
            self._view_centre += (get_mouse_position() - centre) * (1 / zoom - 1 / self._zoom)
        return self._zoom or zoom

"""The shaders tab: the top-level constants of each shader, and the post-processing looks."""

from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.fields import draw_record_fields
from game.app.studio.panels.panel import Panel
from game.app.studio.scenes.battle import BattleScene
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.editable_file import EditableShaderFile
from game.app.studio.sources.field_reference import FieldReference

NO_LOOK_OVERRIDE = "as in play"


class ShadersPanel(Panel):
    def __init__(self, edit_buffer: EditBuffer, scene: BattleScene) -> None:
        super().__init__(edit_buffer)
        self.scene, self.is_showing_looks, self._search_query = scene, False, ""

    def draw_sidebar(self) -> None:
        for name, is_looks_tab in (("Constants", False), ("Looks", True)):
            if widgets.draw_button(name, is_highlighted=self.is_showing_looks == is_looks_tab):
                self.is_showing_looks = is_looks_tab
            imgui.same_line()
        if self.is_showing_looks:
            imgui.new_line()
            self._draw_look_editor()
            return
        self._search_query = widgets.draw_search_box("Search", self._search_query)
        widgets.draw_label("Seen through the look", "Some constants show only in a look that uses them.")
        look = widgets.draw_combo_box(
            "look", self.scene.look_override or NO_LOOK_OVERRIDE, [NO_LOOK_OVERRIDE, *self._list_look_names()]
        )
        self.scene.look_override = None if look == NO_LOOK_OVERRIDE else look
        with widgets.open_child_region("constants"):
            for source_file in self.edit_buffer.shader_files.values():
                self._draw_constants(source_file)

    def _list_look_names(self) -> list[str]:
        return list(self.app_context.resources.catalog.looks.indices)

    def _draw_look_editor(self) -> None:
        names = self._list_look_names()
        selected_look = (
            self.scene.look_override
            if self.scene.look_override and self.scene.look_override in names
            else "default"
        )
        with widgets.open_child_region(
            "looks", min(len(names), 9) * imgui.get_text_line_height_with_spacing() + 8, True
        ):
            for name in names:
                if widgets.draw_list_item(
                    name, name == selected_look, FieldReference(self.edit_buffer, "looks", name).is_edited
                ):
                    selected_look = name
        self.scene.look_override = selected_look
        imgui.separator_text(selected_look)
        draw_record_fields(
            FieldReference(self.edit_buffer, "looks", selected_look),
            self.app_context.resources.catalog.looks[selected_look],
        )
        if not self.app_context.resources.quality_preset.has_grading:
            widgets.draw_wrapped_text("Below high quality, only the tint and the vignette show.")

    def _draw_constants(self, source_file: EditableShaderFile) -> None:
        file_name = source_file.file.name
        names = [
            name
            for name in source_file.entries
            if widgets.matches_query(self._search_query, file_name, name, source_file.comments[name])
        ]
        if names:
            imgui.separator_text(file_name)
            widgets.draw_tooltip(str(source_file.file))
        for name in names:
            field_reference, saved_values, comment = (
                FieldReference(self.edit_buffer, file_name, name),
                source_file.entries[name],
                source_file.comments[name],
            )
            values = source_file.changes.get(name, saved_values)
            widgets.draw_label(name, comment, field_reference.is_edited)
            if len(values) == 3 and all(0 <= value <= 1 for value in saved_values):
                widgets.draw_colour_picker(field_reference, values, comment)
            else:
                widgets.draw_slider(field_reference, values, *compute_slider_range(saved_values), comment)


def compute_slider_range(saved_values: tuple[float, ...]) -> tuple[float, float]:
    """Return a range derived from `saved_values`, so that it is stable during a drag."""
    magnitude = max(map(abs, saved_values))
    maximum = 1 if magnitude == 0 or 0.25 <= magnitude < 1 else 4 * magnitude
    return -maximum if min(saved_values) <= 0 else 0, maximum

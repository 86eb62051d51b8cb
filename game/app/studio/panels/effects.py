"""The effects tab: editors and a looping preview for effects and feedback presets."""

from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.fields import draw_record_fields
from game.app.studio.panels.panel import Panel
from game.app.studio.scenes.effect_preview import EffectPreviewScene
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.field_reference import FieldReference
from game.audio.index import load_index
from game.content.records.effects import Effect, Feedback

NO_BINDING, NO_SOUND = "its own defaults", "none"


class EffectsPanel(Panel):
    scene: EffectPreviewScene

    def __init__(self, edit_buffer: EditBuffer) -> None:
        super().__init__(edit_buffer)
        self.scene, self._search_query = EffectPreviewScene(self.app_context), ""
        self._built_sounds = load_index().sounds

    def compute_top_height(self, available_height: float) -> float:
        return imgui.get_frame_height() + 16

    def draw_top_pane(self) -> None:
        scene = self.scene
        if widgets.draw_button("Play"):
            scene.schedule_playback()
        imgui.same_line()
        has_changed, scene.should_repeat = imgui.checkbox("Repeat", scene.should_repeat)
        if has_changed and scene.should_repeat:
            scene.schedule_playback()
        if not scene.effect:
            return
        _draw_caption("With")
        names = [NO_BINDING, *(binding.id for binding in scene.bindings)]
        scene.binding_id = widgets.draw_combo_box("binding", scene.binding_id or NO_BINDING, names, 230)
        widgets.draw_tooltip("A binding brings its own params, socket and alignment.")
        _draw_caption("Cause")
        imgui.set_next_item_width(120)
        scene.colour = widgets.draw_hex_colour_input("cause", scene.colour)
        widgets.draw_tooltip("The colour of whatever causes it, such as an element. Not saved.")
        imgui.same_line()
        imgui.set_next_item_width(110)
        flags = imgui.SliderFlags.ALWAYS_CLAMP
        scene.scale = imgui.slider_float("##scale", scene.scale, 0.25, 4, "size × %.2f", flags)[1]

    def draw_sidebar(self) -> None:
        scene, catalog = self.scene, self.app_context.resources.catalog
        self._search_query = widgets.draw_search_box("Search by name or placement", self._search_query)
        rows = [("effects", effect.id, str(effect.placement)) for effect in catalog.effects]
        rows += [("feedback", feedback.id, "feedback") for feedback in catalog.feedback]
        with widgets.open_child_region("effects", imgui.get_content_region_avail()[1] * 0.28, True):
            for kind, name, detail in rows:
                is_selected, is_edited = (
                    (kind, name) == (scene.kind, scene.record_id),
                    FieldReference(self.edit_buffer, kind, name).is_edited,
                )
                if widgets.matches_query(self._search_query, name, detail) and widgets.draw_list_item(
                    name, is_selected, is_edited, detail
                ):
                    scene.select_record(kind, name)
        field_reference = FieldReference(self.edit_buffer, scene.kind, scene.record_id)
        with widgets.open_child_region(field_reference.widget_id):
            if effect := scene.effect:
                self._draw_effect_editor(field_reference, effect)
            elif scene.kind == "feedback" and scene.record_id in catalog.feedback.indices:
                self._draw_feedback_editor(field_reference, catalog.feedback[scene.record_id])
            imgui.separator_text("Played on")
            widgets.draw_wrapped_text(
                ", ".join(dict.fromkeys(binding.on for binding in scene.bindings)) or "No binding."
            )

    def _draw_effect_editor(self, field_reference: FieldReference, effect: Effect) -> None:
        if "trim" in effect.tags and not self.app_context.resources.quality_preset.has_decoration:
            widgets.draw_wrapped_text("This quality level leaves the effect out.")
        if effect.params:
            imgui.separator_text("Params")
        for name, param in effect.params.items():
            child_reference, hint = (
                field_reference / "params" / name,
                "The factor that is used unless a binding gives its own.",
            )
            widgets.draw_label(name, hint, (child_reference / "default").is_edited)
            widgets.draw_slider(
                child_reference / "default", param.default, param.min, max(param.max, param.min + 0.01), hint
            )
            widgets.draw_label(
                "    range",
                "What bindings may ask for.",
                (child_reference / "min").is_edited or (child_reference / "max").is_edited,
            )
            half_width = imgui.get_content_region_avail()[0] / 2 - 2
            widgets.draw_slider(child_reference / "min", param.min, -2, 2, "The least.", width=half_width)
            imgui.same_line(spacing=4)
            widgets.draw_slider(child_reference / "max", param.max, 0, 16, "The most.")
        for index, burst in enumerate(effect.bursts):
            imgui.separator_text(f"Burst {index + 1}")
            child_reference = field_reference / "bursts" / index
            sprites = {name for name in self.app_context.device.atlas.sprite_ids if name.startswith("fx_")}
            _draw_name_selector(child_reference / "sprite", burst.sprite, sorted({*sprites, burst.sprite}))
            draw_record_fields(child_reference, burst)
        for index, strand in enumerate(effect.strands):
            imgui.separator_text(f"Strand {index + 1}")
            draw_record_fields(field_reference / "strands" / index, strand)
        if effect.wash:
            imgui.separator_text("Wash")
            draw_record_fields(field_reference / "wash", effect.wash)
        if effect.pulse:
            imgui.separator_text("Pulse")
            _draw_name_selector(
                field_reference / "pulse" / "look",
                effect.pulse.look,
                list(self.app_context.resources.catalog.looks.indices),
            )
            draw_record_fields(field_reference / "pulse", effect.pulse)
        imgui.separator_text("Limits")
        draw_record_fields(field_reference, effect)

    def _draw_feedback_editor(self, field_reference: FieldReference, feedback: Feedback) -> None:
        imgui.separator_text(feedback.id)
        draw_record_fields(field_reference, feedback)
        sounds = sorted({*self._built_sounds, *self.app_context.audio.mod_sound_buses})
        _draw_name_selector(field_reference / "sound", feedback.sound or NO_SOUND, [NO_SOUND, *sounds])


def _draw_name_selector(field_reference: FieldReference, name: str, names: list[str]) -> None:
    widgets.draw_label(str(field_reference.key_path[-1]), is_edited=field_reference.is_edited)
    if (selected_name := widgets.draw_combo_box(field_reference.widget_id, name, names)) != name:
        field_reference.set_value(None if selected_name == NO_SOUND else selected_name)


def _draw_caption(text: str) -> None:
    imgui.same_line(spacing=18)
    imgui.text_disabled(text)
    imgui.same_line()

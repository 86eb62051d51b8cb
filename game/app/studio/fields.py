"""Generates a widget for each number, colour and boolean field of a record from its JSON schema."""

from collections.abc import Collection
from functools import cache
from typing import Any

from pydantic import BaseModel
from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.hints import FieldHint, get_hint
from game.app.studio.sources.field_reference import FieldReference


def draw_record_fields(
    field_reference: FieldReference, record: BaseModel, excluded_fields: Collection[str] = ()
) -> None:
    for name, schema in _get_field_schemas(type(record)).items():
        if name not in excluded_fields:
            _draw_field(field_reference / name, name, getattr(record, name), schema, get_hint(record, name))


@cache
def _get_field_schemas(model_class: type[BaseModel]) -> dict[str, dict[str, Any]]:
    return model_class.model_json_schema()["properties"]


def _draw_field(
    field_reference: FieldReference, name: str, value: Any, schema: dict[str, Any], hint: FieldHint
) -> None:
    is_optional, schema = "anyOf" in schema, schema.get("anyOf", [schema])[0]
    schema = schema.get("prefixItems", [schema])[0]
    field_type = "colour" if schema.get("pattern", "").startswith("^#") else schema.get("type")
    if field_type not in ("number", "integer", "colour", "boolean"):
        return
    minimum = max(schema.get("minimum", -1e9), hint.minimum)
    maximum = min(schema.get("maximum", 1e9), hint.maximum)
    widgets.draw_label(name, hint.text, field_reference.is_edited)
    if is_optional or field_type == "boolean":
        has_changed, is_checked = imgui.checkbox(
            f"##{field_reference.widget_id}.on", value is not None if is_optional else value
        )
        widgets.draw_tooltip(hint.text)
        if has_changed:
            initial_value = "#FFFFFF" if field_type == "colour" else min(max(0, minimum), maximum)
            field_reference.set_value(
                is_checked
                if not is_optional
                else (field_reference.saved_value or initial_value)
                if is_checked
                else None
            )
        if value is None or not is_optional:
            return
        imgui.same_line()
        imgui.set_next_item_width(-1)
    if field_type == "colour":
        widgets.draw_colour_picker(field_reference, value, hint.text)
    else:
        widgets.draw_slider(
            field_reference, value, minimum, maximum, hint.text, is_integer=field_type == "integer"
        )

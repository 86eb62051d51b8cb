"""Applies edited records to a catalog, with the same validation as the content loader."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ValidationError

from game.content.catalog import Catalog, map_keys_to_attributes
from game.content.records.bindings import find_binding_errors
from game.content.records.clips import Clip
from game.content.records.effects import Effect, Feedback, Look, Rig
from game.content.records.record import Record, Table
from game.core.errors import UserError

EDITABLE_KINDS: dict[str, type[Record]] = {
    "effects": Effect,
    "feedback": Feedback,
    "looks": Look,
    "rigs": Rig,
    "clips": Clip,
}
"""The record class of each table that the studio can edit."""


def validate_model[M: BaseModel](model_class: type[M], name: str, raw_record: Any) -> M:
    try:
        return model_class.model_validate_json(json.dumps(raw_record))
    except ValidationError as error:
        first_error = error.errors()[0]
        field = ".".join(map(str, (name, *first_error["loc"])))
        raise UserError(f"{field}: {first_error['msg'].removeprefix('Value error, ')}") from None


def apply_record_edits(catalog: Catalog, edited_records: Mapping[tuple[str, str], Any]) -> Catalog:
    """Return `catalog` with `edited_records` applied, which maps (kind, id) to a raw record."""
    tables: dict[str, Any] = {}
    for (kind, name), raw_record in edited_records.items():
        table = tables.get(kind, catalog.get_table(kind))
        records = {record.id: record for record in table} | {
            name: validate_model(EDITABLE_KINDS[kind], name, raw_record)
        }
        tables[kind] = Table(table.kind_name, records.values())
    catalog = replace(catalog, **map_keys_to_attributes(tables)) if tables else catalog
    for binding in catalog.bindings:
        if ("effects", binding.effect) in edited_records:
            for field, message in find_binding_errors(binding, catalog.effects, catalog.rigs):
                raise UserError(f"the binding {binding.id} would break: its {field} {message}")
    return catalog

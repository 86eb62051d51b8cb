"""JSON Schemas of the content files, for completion and validation in a modder's editor."""

from typing import Any

from pydantic import TypeAdapter

from game.content.catalog import ALL_KINDS
from game.core.json_reader import SCHEMA_KEY

JSON_SCHEMA_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def build_schemas() -> dict[str, dict[str, Any]]:
    """Return the JSON Schema of each content kind, by key."""
    return {key: _build_schema(key, kind.schema) for key, kind in ALL_KINDS.items()}


def _build_schema(kind: str, file_type: Any) -> dict[str, Any]:
    schema: dict[str, Any] = (
        {SCHEMA_KEY: JSON_SCHEMA_DIALECT} | TypeAdapter(file_type).json_schema() | {"title": kind}
    )
    if "properties" in schema:
        schema["properties"][SCHEMA_KEY] = {"type": "string"}
    if kind == "rules":
        # The file and each of its sections may omit any field.
        references = [
            property_schema["$ref"]
            for property_schema in schema["properties"].values()
            if "$ref" in property_schema
        ]
        for partial_schema in (schema, *(schema["$defs"][ref.rpartition("/")[2]] for ref in references)):
            partial_schema.pop("required", None)
    return schema

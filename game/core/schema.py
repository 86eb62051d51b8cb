"""Explicit schemas for stored data. A field states its JSON key beside its type, so renaming it is safe.

    kills: Annotated[int, stored_as("kills")] = 0

A key never changes. A field that is added after a release needs a default, which older files load with.
"""

from dataclasses import MISSING, dataclass, field, fields, make_dataclass
from functools import cache, partial
from itertools import accumulate
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from pydantic import Field, GetCoreSchemaHandler, TypeAdapter
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema, SchemaValidator, core_schema, from_json, to_json

MAX_JSON_VALUES = 2_000_000
"""The limit per document. Parsing takes up to 100 bytes of memory for each value."""

STORED_INLINE = "stored_inline"
"""Marks a dataclass field of an `InlineFieldOwner` whose own fields are stored among those of the owner."""

type JsonObject = dict[str, Any]


def stored_as(key: str) -> FieldInfo:
    field_info: FieldInfo = Field(alias=key)
    return field_info


@dataclass(frozen=True, slots=True)
class IndexInto:
    """Marks a field that holds an index into the id table `table`."""

    table: str


@dataclass(frozen=True, slots=True)
class MaskOf:
    """Marks a field that holds one bit for each entry of the id table `table`."""

    table: str


class StoredField(NamedTuple):
    name: str
    key: str | None
    """None if the field lacks `stored_as`."""
    type: Any
    markers: tuple[Any, ...]


@cache
def get_stored_fields(owner: type) -> tuple[StoredField, ...]:
    """Return the public annotated fields of a dataclass, named tuple or pool, in order of declaration."""
    stored_fields = []
    for name, hint in get_type_hints(owner, include_extras=True).items():
        if not name.startswith("_"):
            field_type, *markers = get_args(hint) if get_origin(hint) is Annotated else (hint,)
            aliases = (marker.alias for marker in markers if isinstance(marker, FieldInfo) and marker.alias)
            stored_fields.append(StoredField(name, next(aliases, None), field_type, tuple(markers)))
    return tuple(stored_fields)


class InlineFieldOwner:
    """Base of a dataclass with `STORED_INLINE` fields. Grouping fields in one changes no stored key.

        player: Annotated[PlayerState, STORED_INLINE]

    Attribute names and keys must be unique across the owner and its inline fields. To serialize with
    `include` or `exclude`, pass the result of `flatten_inline_fields`.
    """

    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        # A "before" validator would turn the JSON input into Python lists, which strict tuples reject.
        flat_schema = handler.generate_schema(build_flat_type(source))
        return core_schema.no_info_after_validator_function(
            partial(_nest_inline_fields, cls),
            flat_schema,
            serialization=core_schema.plain_serializer_function_ser_schema(
                flatten_inline_fields, return_schema=flat_schema
            ),
        )


@cache
def build_flat_type(owner: type) -> type:
    """Build the dataclass that `owner` is stored as: inline fields are expanded, required fields first."""
    required_fields, optional_fields = list[Any](), list[Any]()
    hints, inline_types = get_type_hints(owner, include_extras=True), _get_inline_types(owner)
    for declared_field in fields(owner):
        inline_type = inline_types.get(declared_field.name)
        for source in fields(build_flat_type(inline_type)) if inline_type else (declared_field,):
            defaults: dict[str, Any] = {"default": source.default, "default_factory": source.default_factory}
            is_required = all(default is MISSING for default in defaults.values())
            definition = source.name, source.type if inline_type else hints[source.name], field(**defaults)
            (required_fields if is_required else optional_fields).append(definition)
    return make_dataclass(owner.__name__, required_fields + optional_fields)


def flatten_inline_fields(instance: Any) -> Any:
    """Return a shallow copy of the dataclass `instance`, as an instance of its `build_flat_type`."""
    owner: type = type(instance)
    values = {
        declared_field.name: getattr(instance, declared_field.name) for declared_field in fields(instance)
    }
    for name in _get_inline_types(owner):
        values |= vars(flatten_inline_fields(values.pop(name)))
    return build_flat_type(owner)(**values)


def _nest_inline_fields(owner: type, flat_instance: Any) -> Any:
    inline_types = _get_inline_types(owner)
    values = {
        name: _nest_inline_fields(inline_types[name], flat_instance)
        if name in inline_types
        else getattr(flat_instance, name)
        for name in (declared_field.name for declared_field in fields(owner))
    }
    return owner(**values)


@cache
def _get_inline_types(owner: type) -> dict[str, type]:
    return {
        stored_field.name: stored_field.type
        for stored_field in get_stored_fields(owner)
        if STORED_INLINE in stored_field.markers
    }


def serialize(value: Any, value_type: Any = None, **options: Any) -> Any:
    """Convert `value` to JSON values under its stored keys. `options` are those of pydantic's dumping."""
    value_type = value_type or type(value)
    return _get_adapter(value_type).dump_python(value, mode="json", by_alias=True, **options)


def deserialize(value_type: Any, data: Any) -> Any:
    """Build a `value_type` from JSON values.

    Raises `ValueError` at the first invalid item of any collection.
    """
    return _get_validator(value_type).validate_json(to_json(data), by_alias=True, by_name=False)


def check_json_size(document: bytes, max_values: int) -> None:
    """Raise `ValueError` if `document` holds more than `max_values` values, without parsing it."""
    counts = accumulate(map(document.count, (b",", b"[", b"{")))
    if len(document) > max_values and any(count > max_values for count in counts):
        raise ValueError(f"it holds more than the limit of {max_values:,} JSON values")


def parse_json(document: bytes) -> Any:
    """Parse `document`. Raises `ValueError` if it is invalid or holds more than `MAX_JSON_VALUES` values."""
    check_json_size(document, MAX_JSON_VALUES)
    return from_json(document)


@cache
def _get_adapter(value_type: Any) -> TypeAdapter[Any]:
    adapter = TypeAdapter(value_type)
    adapter.rebuild()
    return adapter


@cache
def _get_validator(value_type: Any) -> SchemaValidator:
    return SchemaValidator(_enable_fail_fast(_get_adapter(value_type).core_schema))


def _enable_fail_fast(schema: Any) -> Any:
    """Copy a core schema. By default, a list of a million invalid items would build a million errors."""
    if isinstance(schema, list):
        return list(map(_enable_fail_fast, schema))
    if not isinstance(schema, dict):
        return schema
    schema_copy = {key: _enable_fail_fast(value) for key, value in schema.items()}
    return (
        schema_copy | {"fail_fast": True} if schema.get("type") in ("list", "tuple", "dict") else schema_copy
    )

"""Integrates classes with private storage into pydantic's serialization."""

from abc import ABC, abstractmethod
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema


class Serializable(ABC):
    """State that can be serialized to JSON values and deserialized without loss."""

    __slots__ = ()

    @abstractmethod
    def serialize(self) -> Any: ...

    @classmethod
    @abstractmethod
    def deserialize(cls, data: Any) -> Self: ...

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> CoreSchema:
        def validate_data(data: Any) -> Serializable:
            try:
                return cls.deserialize(data)
            except (LookupError, TypeError, AttributeError, OverflowError) as error:
                raise ValueError(f"not a valid {cls.__name__}: {error!r}") from error

        return core_schema.no_info_plain_validator_function(
            validate_data, serialization=core_schema.plain_serializer_function_ser_schema(cls.serialize)
        )

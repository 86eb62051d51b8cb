"""Strict JSON validation, with errors that name the file and field."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from game.core.errors import UserError
from game.core.json_reader import InvalidJsonError, describe_read_error, format_unknown_name, validate_json

MUTED_DB, MAX_DB = -80, 24
NAME_PATTERN = r"^[a-z][a-z0-9_]{0,47}$"

Name = Annotated[str, Field(pattern=NAME_PATTERN)]
Decibels = Annotated[float, Field(ge=MUTED_DB, le=MAX_DB)]
Seconds = Annotated[float, Field(ge=0, le=10)]
UnitFraction = Annotated[float, Field(ge=0, le=1)]


class StrictAudioModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, strict=True, defer_build=True)


def load_json_model[T](file: Path, model_type: type[T]) -> T:
    try:
        return validate_json(file.read_bytes(), model_type)
    except InvalidJsonError as error:
        location, message = error.diagnostics[0]
    except OSError as error:
        location, message = describe_read_error(error)
    raise UserError(": ".join(filter(None, (str(file), location, message))))


def require_known_name(kind_name: str, name: str, known_names: Collection[str], location: str = "") -> None:
    """Raise `UserError` if `name` is not in `known_names`. `location` is its file and field."""
    if name not in known_names:
        message = format_unknown_name(kind_name, name, known_names)
        raise UserError(f"{location}: {message}" if location else message)

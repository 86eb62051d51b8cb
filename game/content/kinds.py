"""The annotation that declares a field of `Catalog` to be a kind of content."""

from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class ContentKind:
    key: str
    """Names the kind's files, and its entry in replays and in the manifest. It never changes."""
    kind_name: str
    """The singular name of a record, used by error messages and `Definition.iterate_references`."""
    schema: Any
    """The type of one file."""
    _: KW_ONLY
    is_cosmetic: bool = False
    """True if the records cannot affect the simulation. Replays and fingerprints then omit them."""
    is_optional: bool = False
    """True if the game's own data may have no file of this kind."""

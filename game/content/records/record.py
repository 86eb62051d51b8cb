"""The base of all definitions: strict validation, common field types and id tables."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Final, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from game.core.errors import UserError
from game.core.json_reader import format_unknown_name

Id = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=48)]
Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Pixels = Annotated[float, Field(ge=0, le=4000)]
Speed = Annotated[float, Field(ge=0, le=20_000)]
Degrees = Annotated[float, Field(ge=0, le=360)]
UnitInterval = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1e9)]
SignedAmount = Annotated[float, Field(ge=-1e9, le=1e9)]
Count = Annotated[int, Field(ge=0, le=10**18)]
Total = Annotated[float, Field(ge=0, allow_inf_nan=False)]
PoiseLevel = Annotated[int, Field(ge=0, le=9)]
"""A poise level or a poise break level."""

MAX_WAVE_NUMBER = 999
WaveNumber = Annotated[int, Field(ge=1, le=MAX_WAVE_NUMBER)]

Rarity = Literal["common", "uncommon", "rare", "legendary"]
RARITIES: tuple[Rarity, ...] = get_args(Rarity)

DamageType = Literal["physical", "fire", "ice", "lightning", "poison"]
DAMAGE_TYPES: tuple[DamageType, ...] = get_args(DamageType)

Reference = tuple[str, str, str]
"""A tuple of (field path, kind name, referenced id)."""


def iterate_card_references(field: str, deck: str, kind_name: str = "card") -> Iterator[Reference]:
    return ((field, kind_name, card) for card in deck.split())


class Definition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, strict=True, defer_build=True)

    def iterate_references(self) -> Iterator[Reference]:
        """Yield the references of this definition, which must resolve to other content."""
        yield from ()


class StoredModel(Definition):
    """A model in the player's files. Code constructs it by attribute name, and files use its stored keys."""

    model_config = ConfigDict(validate_by_name=True)


def iterate_nested_references(
    field: str, nested: Definition | tuple[Definition, ...] | None
) -> Iterator[Reference]:
    """Yield the references of the definitions in `nested`, with `field` prefixed to their paths."""
    if isinstance(nested, tuple):
        for index, definition in enumerate(nested):
            yield from iterate_nested_references(f"{field}[{index}]", definition)
    elif nested:
        yield from (
            (f"{field}.{path}", kind_name, name) for path, kind_name, name in nested.iterate_references()
        )


class Record(Definition):
    id: Id

    def __hash__(self) -> int:
        """Hash only `id`. Hashing every field is slow, and fails for dict fields."""
        return hash(self.id)


class NamedRecord(Record):
    """A player-visible record with a translated name and a sprite."""

    KEY_PREFIX: ClassVar[str]
    sprite: str

    @property
    def name_key(self) -> str:
        return f"{self.KEY_PREFIX}_{self.id.upper()}_NAME"

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "sprite", "sprite", self.sprite
        yield "id", "translation", self.name_key


class ShopItem(NamedRecord):
    """A record that a shop or an upgrade pick can offer."""

    rarity: Rarity = "common"
    offered: bool = True
    """If false, the record is excluded from shops, upgrade picks and drops."""
    from_wave: WaveNumber = 1
    """The first wave for which the record is offered."""


class Table[R: Record]:
    """The records of one kind, by name and by dense index."""

    def __init__(self, kind_name: str, records: Iterable[R]) -> None:
        self.kind_name = kind_name
        self.records: Final = tuple(records)
        self.indices = {record.id: index for index, record in enumerate(self.records)}

    def __getitem__(self, name: str) -> R:
        return self.records[self.index(name)]

    def __iter__(self) -> Iterator[R]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def compute_mask(self, names: Iterable[str]) -> int:
        """Return a bit mask with the bit at the index of each of `names` set."""
        return sum(1 << self.index(name) for name in set(names))

    def index(self, name: str) -> int:
        if name not in self.indices:
            raise UserError(format_unknown_name(self.kind_name, name, self.indices))
        return self.indices[name]

"""Builds, which list their parts by id, and presets."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import Field, field_validator

from game.content.records.record import Definition, Id, Record, Reference

CARD_TOKEN_PATTERN = re.compile(r"-|\w{1,48}(:[\w.+-]{1,48})*(@[1-9])?")
MAX_COPY_COUNT = 99

CopyCount = Annotated[int, Field(ge=1, le=MAX_COPY_COUNT)]


class WandDefinition(Definition):
    core: Id
    cards: tuple[str, ...] = ()
    """One token per slot: `pebble`, `pebble@2`, `set:r1:3` or `-`. The remaining slots are empty."""


class Build(Definition):
    hero: Id = "potato"
    wands: Annotated[tuple[WandDefinition, ...], Field(min_length=1, max_length=3)]
    active_wand: Annotated[int, Field(ge=0, le=2)] = 0
    passives: dict[Id, CopyCount] = Field(default_factory=dict)
    upgrades: dict[Id, CopyCount] = Field(default_factory=dict)
    consumable: Id | None = None
    backpack: tuple[str, ...] = ()

    @property
    def card_tokens(self) -> list[str]:
        """The card tokens of all wand slots and backpack slots."""
        return [*(token for wand in self.wands for token in wand.cards), *self.backpack]


class Preset(Record):
    build: Build

    @property
    def name_key(self) -> str:
        return f"PRESET_{self.id.upper()}_NAME"

    @field_validator("build")
    @classmethod
    def _validate_card_tokens(cls, build: Build) -> Build:
        for token in build.card_tokens:
            if not CARD_TOKEN_PATTERN.fullmatch(token):
                raise ValueError(
                    f"'{token}' should be one card, written like pebble, pebble@2, set:r1:3 or -"
                )
        return build

    def iterate_references(self) -> Iterator[Reference]:
        build = self.build
        yield "id", "translation", self.name_key
        yield "build.hero", "hero", build.hero
        for index, wand in enumerate(build.wands):
            yield f"build.wands[{index}].core", "core", wand.core
            yield from _iterate_card_references(f"build.wands[{index}].cards", wand.cards)
        yield from _iterate_card_references("build.backpack", build.backpack)
        yield from (("build.passives", "passive", name) for name in build.passives)
        yield from (("build.upgrades", "upgrade", name) for name in build.upgrades)
        if build.consumable:
            yield "build.consumable", "consumable", build.consumable


def parse_card_id(token: str) -> str:
    return token.partition("@")[0].partition(":")[0]


def _iterate_card_references(field: str, tokens: Iterable[str]) -> Iterator[Reference]:
    return ((field, "card", parse_card_id(token)) for token in tokens if token != "-")

"""Encodes a build as a single alphanumeric string, and decodes it."""

import re
from string import ascii_letters, digits

from game.campaign.builds.builds import fit_build
from game.campaign.builds.code_dictionary import VERSIONS
from game.campaign.builds.mixed_radix import Packer, Unpacker
from game.content.catalog import Catalog
from game.content.records.builds import Build, WandDefinition
from game.core.errors import UserError

PREFIX = "POT"
ALPHABET = digits + ascii_letters
MODULUS = 16_777_213
"""Prime checksum modulus. It detects any single wrong character or adjacent transposition."""
VERSION_RADIX = 64
MAX_CODE_LENGTH = 4000
IGNORED_CHARACTERS = re.compile(
    "[\\s\"'`\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d\u200b\u00ad\ufeff]"
)
"""Whitespace, quotes and invisible characters that chat or mail clients may add to a code."""

CodeDictionary = dict[str, list[str]]


def encode_build(build: Build) -> str:
    version, packer = max(VERSIONS), Packer()
    dictionary = VERSIONS[version]
    packer.write_digit(version, VERSION_RADIX)
    packer.write_name(build.hero, dictionary["hero"])
    packer.write_count(len(build.wands))
    for wand in build.wands:
        packer.write_name(wand.core, dictionary["core"])
        _pack_cards(packer, wand.cards, dictionary)
    packer.write_count(build.active_wand)
    for kind_name, perks in (("passive", build.passives), ("upgrade", build.upgrades)):
        packer.write_count(len(perks))
        for name, copy_count in perks.items():
            packer.write_name(name, dictionary[kind_name])
            packer.write_count(copy_count - 1)
    packer.write_digit(bool(build.consumable), 2)
    if build.consumable:
        packer.write_name(build.consumable, dictionary["consumable"])
    _pack_cards(packer, build.backpack, dictionary)
    # Append a sentinel 1, because leading zeros would be lost.
    packer.write_digit(1, 2)
    return format_code(packer.number)


def format_code(number: int) -> str:
    number, characters = number * MODULUS, []
    while number:
        number, digit = divmod(number, len(ALPHABET))
        characters.append(ALPHABET[digit])
    return PREFIX + "".join(characters)


def decode_build(catalog: Catalog, text: str) -> Build:
    """Parse the build code `text`. Raises `UserError` with a translated message."""
    if len(text) > 4 * MAX_CODE_LENGTH or len(code := IGNORED_CHARACTERS.sub("", text)) > MAX_CODE_LENGTH:
        raise UserError(catalog.text("CODE_TOO_LONG", most=MAX_CODE_LENGTH))
    try:
        unpacker = Unpacker(_parse_code(code))
        if (version := unpacker.read_digit(VERSION_RADIX)) not in VERSIONS:
            raise UserError(catalog.text("CODE_TOO_NEW"))
        build = _unpack_build(unpacker, VERSIONS[version])
    except ValueError:
        raise UserError(catalog.text("CODE_MISTYPED")) from None
    return fit_build(catalog, build)


def _parse_code(code: str) -> int:
    number = 0
    for character in reversed(code[len(PREFIX) :]):
        number = number * len(ALPHABET) + ALPHABET.index(character)
    if format_code(number // MODULUS) != code:
        raise ValueError("checksum mismatch")
    return number // MODULUS


def _unpack_build(unpacker: Unpacker, dictionary: CodeDictionary) -> Build:
    def unpack_perks(kind_name: str) -> dict[str, int]:
        return {
            unpacker.read_name(dictionary[kind_name]): unpacker.read_count() + 1
            for _ in range(unpacker.read_count())
        }

    build = Build(
        hero=unpacker.read_name(dictionary["hero"]),
        wands=tuple(
            WandDefinition(
                core=unpacker.read_name(dictionary["core"]), cards=_unpack_cards(unpacker, dictionary)
            )
            for _ in range(unpacker.read_count())
        ),
        active_wand=unpacker.read_count(),
        passives=unpack_perks("passive"),
        upgrades=unpack_perks("upgrade"),
        consumable=unpacker.read_name(dictionary["consumable"]) if unpacker.read_digit(2) else None,
        backpack=_unpack_cards(unpacker, dictionary),
    )
    if unpacker.number != 1:
        raise ValueError("trailing data after the build")
    return build


def _pack_cards(packer: Packer, cards: tuple[str, ...], dictionary: CodeDictionary) -> None:
    packer.write_count(len(cards))
    for card in cards:
        body, _, tier = card.partition("@")
        name, *parameters = body.split(":")
        packer.write_name(name, dictionary["card"])
        packer.write_digit(card != name, 2)
        if card != name:
            packer.write_count(int(tier or 1) - 1)
            packer.write_count(len(parameters))
            for parameter in parameters:
                packer.write_name(parameter, dictionary["parameter"])


def _unpack_cards(unpacker: Unpacker, dictionary: CodeDictionary) -> tuple[str, ...]:
    def unpack_card() -> str:
        name = unpacker.read_name(dictionary["card"])
        if not unpacker.read_digit(2):
            return name
        tier = unpacker.read_count() + 1
        parameters = [unpacker.read_name(dictionary["parameter"]) for _ in range(unpacker.read_count())]
        return ":".join((name, *parameters)) + (f"@{tier}" if tier > 1 else "")

    return tuple(unpack_card() for _ in range(unpacker.read_count()))

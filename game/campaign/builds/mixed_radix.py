"""Mixed-radix encoding: packs many bounded integers into one large integer."""

from collections.abc import Sequence

NAME_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789_"
CODE_POINT_COUNT = 0x110000
MAX_NAME_LENGTH = 63
SMALL_COUNT_LIMIT = 3
"""Counts below this limit take two bits. Larger counts take two more bits per doubling."""
MAX_EXPONENT = 16


class Packer:
    def __init__(self) -> None:
        self.number, self._scale = 0, 1

    def write_digit(self, value: int, radix: int) -> None:
        if not 0 <= value < radix:
            raise ValueError(f"{value} is not one of {radix} choices")
        self.number += value * self._scale
        self._scale *= radix

    def write_count(self, value: int) -> None:
        self.write_digit(min(value, SMALL_COUNT_LIMIT), SMALL_COUNT_LIMIT + 1)
        if value >= SMALL_COUNT_LIMIT:
            value += 2 - SMALL_COUNT_LIMIT
            exponent = value.bit_length() - 1
            self.write_digit(1 << exponent - 1, 1 << exponent)
            self.write_digit(value - (1 << exponent), 1 << exponent)

    def write_name(self, name: str, known_names: Sequence[str]) -> None:
        self.write_digit(
            known_names.index(name) if name in known_names else len(known_names), len(known_names) + 1
        )
        if name not in known_names:
            self.write_digit(len(name), MAX_NAME_LENGTH + 1)
            for character in name:
                self.write_digit(
                    NAME_ALPHABET.index(character) if character in NAME_ALPHABET else len(NAME_ALPHABET),
                    len(NAME_ALPHABET) + 1,
                )
                if character not in NAME_ALPHABET:
                    self.write_digit(ord(character), CODE_POINT_COUNT)


class Unpacker:
    """Inverse of `Packer`. Raises `ValueError` on malformed input."""

    def __init__(self, number: int) -> None:
        self.number = number

    def read_digit(self, radix: int) -> int:
        if not self.number:
            raise ValueError("unexpected end of data")
        self.number, value = divmod(self.number, radix)
        return value

    def read_count(self) -> int:
        if (value := self.read_digit(SMALL_COUNT_LIMIT + 1)) < SMALL_COUNT_LIMIT:
            return value
        for exponent in range(1, MAX_EXPONENT):
            if self.read_digit(2):
                return (1 << exponent) + self.read_digit(1 << exponent) + SMALL_COUNT_LIMIT - 2
        raise ValueError("a count is too large")

    def read_name(self, known_names: Sequence[str]) -> str:
        if (index := self.read_digit(len(known_names) + 1)) < len(known_names):
            return known_names[index]
        return "".join(self._read_character() for _ in range(self.read_digit(MAX_NAME_LENGTH + 1)))

    def _read_character(self) -> str:
        index = self.read_digit(len(NAME_ALPHABET) + 1)
        return NAME_ALPHABET[index] if index < len(NAME_ALPHABET) else chr(self.read_digit(CODE_POINT_COUNT))

"""Subsets Noto Sans CJK for each language, and writes the character coverage of every font."""

import json
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from itertools import product
from pathlib import Path

lazy from fontTools.subset import Options, Subsetter
lazy from fontTools.ttLib import TTFont

from game.core.errors import UserError

SOURCE_FONT_PATH = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Bold.ttc")
LANGUAGES = {"ja": (0, "euc_jp", 0xCF), "zh_CN": (2, "gb2312", 0xD7), "zh_TW": (3, "big5", 0xC6)}
"""Per language: the font index, and the legacy encoding and last row of its common characters."""
REQUIRED_CHARACTERS = "".join(map(chr, range(0x20, 0x100))) + "−…\u2019“”日本語简体中文繁體"


def subset_fonts(fonts_directory: Path, output_directory: Path, texts: Mapping[str, str]) -> None:
    """Rebuild each font subset that lacks a character of its language's entry in `texts`."""
    coverage_path = output_directory / "coverage.json"
    coverage: dict[str, str] = json.loads(coverage_path.read_bytes()) if coverage_path.exists() else {}
    stale_languages = [
        name
        for name in LANGUAGES
        if not (output_directory / f"{name}.otf").exists()
        or set(texts.get(name, "")) - set(coverage.get(f"{name}.otf", ""))
    ]
    if not stale_languages and coverage.keys() >= {file.name for file in fonts_directory.glob("*.ttf")}:
        return
    if not find_spec("fontTools"):
        raise UserError("the fonts need rebuilding: pip install fonttools")
    if stale_languages and not SOURCE_FONT_PATH.exists():
        raise UserError(
            f"the {stale_languages[0]} font needs rebuilding from {SOURCE_FONT_PATH}: install fonts-noto-cjk"
        )
    output_directory.mkdir(parents=True, exist_ok=True)
    for name in stale_languages:
        font_index, encoding, last_row = LANGUAGES[name]
        font = TTFont(SOURCE_FONT_PATH, fontNumber=font_index, recalcTimestamp=False)
        subsetter = Subsetter(Options(layout_features=[], hinting=False, name_IDs=["*"]))
        subsetter.populate(
            text=REQUIRED_CHARACTERS + texts.get(name, "") + _list_common_characters(encoding, last_row)
        )
        subsetter.subset(font)
        font.save(output_directory / f"{name}.otf")
    files = sorted([*fonts_directory.glob("*.ttf"), *output_directory.glob("*.otf")])
    coverage = {file.name: "".join(map(chr, sorted(TTFont(file).getBestCmap()))) for file in files}
    coverage_path.write_text(json.dumps(coverage, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def _list_common_characters(encoding: str, last_row: int) -> str:
    """Return the common characters of `encoding`, so that mods need not supply a font."""
    characters = []
    for byte_pair in product(range(0xA1, last_row + 1), range(0x40, 0xFF)):
        with suppress(UnicodeDecodeError):
            characters.append(bytes(byte_pair).decode(encoding))
    return "".join(characters)

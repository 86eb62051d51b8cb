"""Tests the worked examples parsed from docs/wands.md."""

import re
from pathlib import Path

import pytest

from game.wands.compiler import compile_deck
from tests.support import TEST_CATALOG, cast_deck_text, parse_test_deck

MANUAL = (Path(__file__).parents[2] / "docs" / "wands.md").read_text(encoding="utf-8")
TABLE = MANUAL.split("| Deck | Shots, cast by cast |")[1].split("\n\n")[0]
EXAMPLES = re.findall(r"^\| `(.+?)` \| (.+?) \| (.+?) \|(.*)\|$", TABLE, re.MULTILINE)


def format_volley(volley):
    return " ".join(map(format_shot, volley)) or "nothing"


def format_shot(shot):
    card = TEST_CATALOG.cards.records[shot.card]
    base, bonus_damage = card.shot.damage, TEST_CATALOG.cards["damage_plus"].add["damage"]
    suffixes = {base: "", base + bonus_damage: "+", base * 2: "*", (base + bonus_damage) * 2: "+*"}
    assert len(suffixes) == 4, "the four damage values must be distinct"
    payload = f"(on_{shot.trigger}: {format_volley(shot.payload)})" if shot.payload else ""
    return card.id + suffixes[shot.damage] + payload


def test_manual_has_24_examples():
    assert len(EXAMPLES) == 24


@pytest.mark.parametrize(("deck", "shots", "ops", "inert"), EXAMPLES, ids=[row[0] for row in EXAMPLES])
def test_manual_example_matches_cast_result(deck, shots, ops, inert):
    casts = cast_deck_text(deck, cast_count=shots.count("/") + 1)
    assert " / ".join(f"`{format_volley(result.shots)}`" for result in casts) == shots
    assert " / ".join(f"{result.op_count}{' overheated' * result.is_overheated}" for result in casts) == ops
    assert ", ".join(map(str, compile_deck(TEST_CATALOG, parse_test_deck(deck)).inert_slots)) == inert.strip()

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.campaign.builds.builds import extract_build, fit_build
from game.campaign.builds.codes import ALPHABET, decode_build, encode_build, format_code
from game.campaign.builds.mixed_radix import Packer, Unpacker
from game.content.records.builds import Build, WandDefinition
from game.content.records.record import Table
from game.core.errors import UserError
from game.lab.bots.policies import NoviceBot, play_until
from tests.support import GAME_CATALOG, TEST_CATALOG, create_game

STORED_CODE = "POTxIxW0yxrecSFpOLXlw0JjM21lwhvbswzMTlsOAoGQBVRz5DWgUD7SAEzaY5oSOes32FByP"
"""A code created by the first version. Every later version must decode it."""
STORED_BUILD = Build(
    hero="professor",
    wands=(
        WandDefinition(
            core="almanac",
            cards=("label:größe", "pebble@3", "-", "add:r1:1", "jump_if:r1:lt:2.5:größe", "dart@2"),
        ),
        WandDefinition(core="firefly"),
    ),
    active_wand=1,
    passives={"compost": 12, "abacus": 1},
    upgrades={"cpu": 3},
    consumable="espresso",
    backpack=("fireball",),
)


def test_stored_code_decodes_regardless_of_content_order():
    reordered = replace(TEST_CATALOG, cards=Table("card", reversed(TEST_CATALOG.cards.records)))
    assert decode_build(TEST_CATALOG, STORED_CODE) == decode_build(reordered, STORED_CODE) == STORED_BUILD


@pytest.mark.parametrize("name", GAME_CATALOG.presets.indices)
def test_preset_code_is_short_and_starts_unranked_run(name):
    code = encode_build(GAME_CATALOG.get_preset_build(name))
    game = create_game(build=decode_build(GAME_CATALOG, code), wave=6)
    assert len(code) < 120
    assert GAME_CATALOG.text(GAME_CATALOG.presets[name].name_key)
    assert (extract_build(game.run), game.run.phase, game.run.is_ranked) == (
        GAME_CATALOG.get_preset_build(name),
        "shop",
        False,
    )


def test_bot_build_survives_round_trip():
    game = create_game(wave=15)
    play_until(game, NoviceBot(0), lambda game: game.run.phase == "intro")
    build = extract_build(game.run, include_backpack=True)
    assert decode_build(GAME_CATALOG, encode_build(build)) == build


def test_single_character_error_is_reported_as_mistyped():
    code = encode_build(GAME_CATALOG.get_preset_build("tank"))
    for index in range(len(code)):
        mistyped_codes = {
            code[:index] + character + code[index + 1 :] for character in (*ALPHABET, "", "é", "-")
        }
        mistyped_codes |= {
            code[:index],
            code[:index] + code[index : index + 2][::-1] + code[index + 2 :],
            code + "0",
        }
        for mistyped_code in mistyped_codes - {code}:
            with pytest.raises(UserError, match="mistyped"):
                decode_build(GAME_CATALOG, mistyped_code)


def test_decode_ignores_whitespace_and_quotes():
    assert (
        decode_build(
            TEST_CATALOG, f' \u201c`{STORED_CODE[:9]} {STORED_CODE[9:30]}\r\n\t{STORED_CODE[30:]}`"\u200b\n'
        )
        == STORED_BUILD
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [(STORED_CODE, "'dart'"), ("POT" + "z" * 10**7, "too long"), (format_code(64 + 9), "newer")],
    ids=len,
)
def test_invalid_code_error_states_reason(code, message):
    with pytest.raises(UserError, match=message):
        decode_build(GAME_CATALOG, code)


def test_build_adapts_to_fewer_slots_and_removed_tiers():
    slot_count = GAME_CATALOG.cores["firefly"].slots
    build = fit_build(
        GAME_CATALOG,
        Build(wands=(WandDefinition(core="firefly", cards=("on_hit@2",) * slot_count + ("gust",)),)),
    )
    assert (build.wands[0].cards, build.backpack) == (("on_hit",) * slot_count, ("gust",))


@given(st.lists(st.integers(0, 5000)), st.text(max_size=20))
def test_packed_values_survive_round_trip(counts, name):
    packer = Packer()
    for count in counts:
        packer.write_count(count)
    packer.write_name(name, ["a"])
    packer.write_digit(1, 2)
    unpacker = Unpacker(packer.number)
    assert ([unpacker.read_count() for _ in counts], unpacker.read_name(["a"])) == (counts, name)


@given(
    st.text()
    | st.binary(max_size=80).map(lambda random_bytes: format_code(int.from_bytes(random_bytes) * 64 + 1))
)
def test_random_code_raises_only_user_errors(code):
    try:
        build = decode_build(GAME_CATALOG, code)
    except UserError as error:
        keys = "CODE_MISTYPED", "CODE_TOO_NEW", "CODE_TOO_LONG", "CODE_UNKNOWN"
        assert str(error).startswith(tuple(GAME_CATALOG.text.strings[key].partition("{")[0] for key in keys))
    else:
        assert extract_build(create_game(build=build).run, include_backpack=True) == build

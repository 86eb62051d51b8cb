"""Text layout tests for every screen and language, at three aspect ratios and two font scales."""

import re
from collections import Counter
from itertools import chain, combinations
from unittest.mock import patch

import polib
import pytest

from game.app.scenes.shop_scene import ShopScene
from game.campaign.commands import StartWave
from game.campaign.game import Game
from game.campaign.state import Offer
from game.content.loading.loader import load_catalog, load_strings
from game.content.records.settings import Settings
from game.core.paths import DATA_DIRECTORY
from game.gfx.fonts.glyphs import load_font_coverage, select_font_face
from game.ui.toolkit import theme
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.quad_cache import QuadCache
from tests.app.driver import AppDriver
from tests.campaign.persistence.test_snapshots import create_complex_game
from tests.support import GAME_CATALOG

LANGUAGES = "en", "zh_CN", "zh_TW", "ja"
WINDOW_SIZES = (1280, 720), (1280, 800), (3440, 1440)
MIN_FONT_SIZE = 8
"""The minimum font size, in pixels of the smallest window."""


def load_po_messages(file):
    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(file))}


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize(
    "english_path", sorted(DATA_DIRECTORY.rglob("en.po")), ids=lambda file: file.parent.name
)
def test_translation_has_all_keys_placeholders_and_glyphs(english_path, language):
    source, translated = load_po_messages(english_path), load_po_messages(english_path.with_stem(language))
    assert translated.keys() == source.keys()
    for key, text in translated.items():
        assert text, key
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", source[key])), key
        assert set(text) <= load_font_coverage()[f"{language}.otf"] | {"\n"}, f"{key}: run `potato assets`"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one two three", ("one two", "three")),
        ("/home/me/games", ("/home/", "me/", "games")),
        ("a\nb", ("a b",)),
        ("一二三四五六", ("一二三四", "五六")),
        ("一二三四。五", ("一二三", "四。五")),
        ("一二三「四」", ("一二三", "「四」")),
        ("一二三2秒", ("一二三", "2秒")),
        ("一二三 2 秒。", ("一二三", "2 秒。")),
        ("wait 0.25 s.", ("wait", "0.25 s.")),
        ("at 8.4 m/s, up", ("at", "8.4 m/s,", "up")),
    ],
)
def test_line_wrap_respects_punctuation_and_units(text, lines):
    assert theme.BODY_FONT.wrap_text(text, 4.4 * theme.BODY_FONT.size) == lines


@pytest.mark.parametrize("language", LANGUAGES)
def test_obtainable_records_have_unique_names(language):
    strings, cards = load_strings((), language), {weapon.card for weapon in GAME_CATALOG.weapons}
    tables = (
        GAME_CATALOG.cores,
        GAME_CATALOG.passives,
        GAME_CATALOG.upgrades,
        GAME_CATALOG.consumables,
        GAME_CATALOG.abilities,
        GAME_CATALOG.weapons,
    )
    # Skip weapon cards, which only store the weapon's attack values.
    records = [*(card for card in GAME_CATALOG.cards if card.id not in cards), *chain(*tables)]
    names = Counter(strings[record.name_key] for record in records)
    assert [name for name, count in names.items() if count > 1] == []


class TextRecorder(AppDriver):
    """Records text lines instead of drawing them, and discards lines that a later box covers."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.layout_errors, self.text_lines, canvas = set(), [], self.ui.canvas
        self.ui.quad_cache, draw_box = QuadCache(canvas, max_entries=0), canvas.draw_box

        def record_text(text, x, y, font, *_):
            self.text_lines.append(
                (text, Rect(x, y - font.size * 0.4, font.measure_width(text), font.size * 0.8), font)
            )

        def record_box(rect, fill, *extra_args, **options):
            if fill.a > 0.6:
                box_rect = Rect(*rect)
                left, top, right, bottom = box_rect.x, box_rect.y, box_rect.right, box_rect.bottom
                # The inline bounds check avoids millions of calls to `are_overlapping`.
                self.text_lines = [
                    line
                    for line in self.text_lines
                    if (line_rect := line[1]).y > bottom
                    or line_rect.y + line_rect.h < top
                    or line_rect.x > right
                    or line_rect.x + line_rect.w < left
                    or not are_overlapping(line_rect, box_rect, 4)
                ]
            draw_box(rect, fill, *extra_args, **options)

        canvas.draw_text, canvas.draw_box = record_text, record_box

    def run_frames(self, frame_count=2, seconds=1 / 60):
        """Run `frame_count` frames and retain only the text lines of the last one."""
        for _ in range(frame_count):
            self.text_lines = []
            super().run_frames(1, seconds)
        return self

    def get_visible_text(self):
        """Run one frame and return a mapping from each text line to its rect and font size."""
        self.run_frames(1, 0)
        return {text: (rect, font.size) for text, rect, font in self.text_lines}

    def check_layout(self, name, window_sizes=WINDOW_SIZES):
        # Advance one second to finish UI animations. Skip the firing range, which has no text.
        with patch.object(ShopScene, "_render_firing_range"):
            self.run_frames(1, 1)
        for size in window_sizes:
            # Layout depends only on the aspect ratio, and a small frame renders faster.
            self.offscreen.size = size[0] // 10, size[1] // 10
            for scale in (1, 1.5):
                self.app_context.settings.apply_settings(Settings(font_scale=scale))
                self.run_frames(1, 0)
                assert self.text_lines
                self.layout_errors |= {f"{name} at {scale}: {error}" for error in self._find_layout_errors()}
        return self

    def _find_layout_errors(self):
        for text, rect, font in self.text_lines:
            if (
                not set(text)
                <= load_font_coverage()[
                    select_font_face(font.file, font.weight, text, self.app_context.settings.language)[0]
                ]
            ):
                yield f"a glyph is missing in {text}"
            if text.endswith("…") or "{" in text or rect.clamp_to(self.ui.screen) != rect:
                yield f"{text} is truncated"
            if font.size < MIN_FONT_SIZE:
                yield f"{text} is too small"
        for (first_text, first_rect, _), (second_text, second_rect, _) in combinations(self.text_lines, 2):
            if are_overlapping(first_rect, second_rect, 1):
                yield f"{first_text} overlaps {second_text}"

    def wait_for_slot_search(self):
        """Run frames until the best-slot search ends, because an offered card has no tooltip before then."""
        while self.app.run_scene.shop.screen._forecast._searches:
            self.run_frames(1)
        return self

    def check_tab_layouts(self, name, prefix):
        self.click_control(name).run_frames(1, 1)
        for tab in [key for key in self.ui.control_rects if str(key).startswith(prefix)]:
            self.click_control(tab).check_layout(tab)
        return self.press_keys("Escape")


def are_overlapping(first_rect, second_rect, tolerance):
    # This runs millions of times, and the first comparisons reject most pairs cheaply.
    if (
        first_rect.y + first_rect.h - second_rect.y <= tolerance
        or second_rect.y + second_rect.h - first_rect.y <= tolerance
    ):
        return False
    return (
        min(first_rect.right, second_rect.right) - max(first_rect.x, second_rect.x) > tolerance
        and min(first_rect.bottom, second_rect.bottom) - max(first_rect.y, second_rect.y) > tolerance
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_screens_have_no_text_layout_errors(offscreen, monkeypatch, language):
    offscreen.size = 128, 72
    catalog = GAME_CATALOG if language == "en" else load_catalog(language=language)
    driver = TextRecorder(offscreen, catalog=catalog)
    driver.app_context.settings.language = language
    driver.check_layout("title").click_control("heroes").check_layout("heroes").press_keys("Escape")

    game = Game(catalog, create_complex_game(10).run)
    driver.app.open_scene(game, is_persistent=True)
    driver.run_frames()
    for control in [("offer", 0), ("offer", 3), ("offer", 4), ("wand", 0)]:
        driver.hover_control(control).wait_for_slot_search().check_layout(f"shop {control}")
    driver.controls.move_pointer(0, 0)
    tables_by_category = {
        "card": catalog.cards,
        "passive": catalog.passives,
        "consumable": catalog.consumables,
        "core": catalog.cores,
    }
    offers = [
        Offer(category, record.id, 12)
        for category, table in tables_by_category.items()
        for record in table
        if record.offered
    ]
    # The loop changes only the offers, so the DPS estimates need not advance at the full rate.
    monkeypatch.setattr("game.ui.shop.forecast.ESTIMATE_SECONDS_PER_FRAME", 0)
    for start_index in range(0, len(offers), 6):
        game.run.offers = (offers * 2)[start_index : start_index + 6]
        driver.app.run_scene.shop.screen.handle_run_change()
        driver.check_layout("shop", window_sizes=WINDOW_SIZES[:1])

    driver.app.run_scene.apply(StartWave())
    game.run.consumable, game.run.pending_upgrade_count, game.run.battle.player.hero.invulnerable_end_tick = (
        "espresso",
        2,
        10**6,
    )
    driver.check_layout("intro").run_frames(4, 1).check_layout("wave").press_keys("Escape").check_layout(
        "pause"
    ).press_keys("Escape")
    game.run.phase, game.run.phase_ticks = "result", 10**6
    driver.run_frames().check_layout("upgrade")
    game.run.phase = "died"
    driver.run_frames().check_layout("died").click_control("to_title").run_frames()
    for name in ("codex", "records", "settings", "help"):
        driver.check_tab_layouts(name, name.upper() + "_")
    assert sorted(driver.layout_errors) == []

"""End-to-end tests of a run from the title to the ending, with one input device and no pointer."""

from collections import deque

import pytest

from game.campaign.commands import SlotAddress
from game.campaign.persistence.snapshot import compute_digest
from game.content.records.settings import Settings
from game.storage.user_data import UserDataStore
from game.ui.toolkit.actions import DIRECTIONS, BindingSlot, find_first_input
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG


class SingleDeviceDriver(AppDriver):
    uses_gamepad = False

    def press_action(self, action):
        return self.press_keys(find_first_input(self.controls.bindings[action], self.uses_gamepad))

    def navigate_to(self, control):
        """Move the focus to `control` by the shortest path."""
        self.move_focus("down")
        queue = deque([(self.ui.focus, ())])
        visited = {self.ui.focus}
        while queue[0][0] != control:
            current, path = queue.popleft()
            for direction, offset in DIRECTIONS.items():
                if (neighbour := self.ui.find_focus_neighbour(current, *offset)) not in visited:
                    visited.add(neighbour)
                    queue.append((neighbour, (*path, direction)))
        for direction in queue[0][1]:
            self.move_focus(direction)
        assert self.ui.focus == control
        return self

    def move_focus(self, direction):
        self.press_keys("Pad " * self.uses_gamepad + direction.title())

    def activate_control(self, control):
        return self.navigate_to(control).press_action("confirm")


@pytest.mark.parametrize("uses_gamepad", [False, True], ids=["keyboard", "pad"])
def test_full_run_completes_with_single_input_device(offscreen, uses_gamepad):
    offscreen.size = 128, 72
    driver = SingleDeviceDriver(offscreen)
    driver.uses_gamepad = uses_gamepad
    driver.run_frames(12).activate_control("settings").run_frames(12).activate_control(
        "SETTINGS_SOUND"
    ).activate_control(("music_volume", -1)).press_action("back")
    assert driver.app_context.settings.current.music_volume == 0.9
    run = (
        driver.activate_control("heroes")
        .run_frames(12)
        .activate_control(("difficulty", "easy"))
        .activate_control("begin")
        .run
    )

    run.gold, card = 99, run.offers[0].id
    driver.activate_control(("offer", 0)).activate_control(SlotAddress(0, 0)).activate_control(
        SlotAddress(None, 3)
    )
    assert run.backpack[3] is not None
    driver.press_action("sell").press_action("undo").navigate_to(("offer", 1)).press_action(
        "lock"
    ).press_action("reroll")
    assert (run.offers[1].is_locked, run.reroll_count, run.backpack[3] is not None) == (True, 1, True)
    assert card in [
        card_instance.id for card_instance in (*run.decks[0].slots, *run.backpack) if card_instance
    ]

    driver.press_action("start").press_action("dash")
    assert run.battle.player.hero.clip_playback.clip == "dash"
    driver.press_action("pause").run_frames(12).activate_control("back")
    while driver.app.screen_id != "cleared":
        if driver.app.screen_id == "wave":
            for pool in (run.battle.spawn_schedule, run.battle.spawn_warnings):
                pool.clear()
            run.battle.horde = None
            run.phase_ticks += 200
            driver.run_frames()
        else:
            driver.run_frames(1, 0.4).move_focus("left")
            driver.press_action("confirm" if driver.app.screen_id == "upgrade" else "start")
    assert (run.wave, run.difficulty) == (20, "easy")
    driver.run_frames(2, 0.6).activate_control("end_run").press_action("confirm")
    assert driver.app.user_data.profile.history[0].outcome == "cleared"


def test_run_quit_mid_wave_resumes_paused_at_same_tick(offscreen, home_directory):
    offscreen.size = 256, 144
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = (
            AppDriver(offscreen, user_data=user_data)
            .click_control("heroes")
            .click_control("begin")
            .press_keys("G")
            .run_frames(30, 0.1)
        )
        digest_at_quit = compute_digest(driver.press_keys("Escape").run)
        driver.run_frames(12).click_control("quit")
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = AppDriver(offscreen, user_data=user_data).click_control("continue")
        assert driver.app.screen_id == "pause"
        assert (compute_digest(driver.run), driver.run.battle.tick > 180) == (digest_at_quit, True)

        driver.run_frames(12).click_control("give_up")
        assert user_data.has_saved_run, "give_up requires confirmation"
        assert (driver.click_control("give_up").app.screen_id, user_data.has_saved_run) == ("given_up", False)
        assert driver.click_control("to_title").app.screen_id == "title"


def test_settings_apply_immediately_and_persist(offscreen, home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = (
            AppDriver(offscreen, user_data=user_data)
            .click_control("settings")
            .run_frames(12)
            .click_control("SETTINGS_ACCESS")
        )
        before = offscreen.device.capture_screenshot().getpixel((640, 25))
        assert (
            driver.click_control(("palette", 1)).offscreen.device.capture_screenshot().getpixel((640, 25))
            != before
        )
        driver.click_control(("font_scale", 1)).click_control("SETTINGS_CONTROLS").click_control(
            BindingSlot("dash", False)
        ).press_keys("Space")
        assert (driver.ui.font_scale, driver.ui.key_labels["dash"], driver.ui.key_labels["jump"]) == (
            1.1,
            "Space",
            "Shift",
        )
        driver.click_control(BindingSlot("melee", False)).press_keys("Escape")
        assert (driver.app.screen_id, driver.ui.key_labels["melee"]) == ("settings", "LMB")
    offscreen.device.shaders.set_defines(())
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        bindings = {"dash": ("Space", "Right Shift", "Pad B"), "jump": ("Left Shift", "Pad A")}
        assert user_data.settings == Settings(palette="protanopia", font_scale=1.1, bindings=bindings)


def test_corrupt_save_file_shows_toast(offscreen, home_directory):
    home_directory.mkdir()
    (home_directory / "save_data.json").write_text("{")
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (
            "save_data.json is damaged"
            in AppDriver(offscreen, user_data=user_data).app_context.ui_host.toasts.pending_messages[0][0]
        )

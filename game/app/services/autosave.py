"""Saves the player's run and its replay to the user data directory."""

from contextlib import suppress

from game.app.services.context import AppContext
from game.campaign.game import Game
from game.campaign.meta.achievements import describe_achievement
from game.core.errors import UserError
from game.lab.replay.recording import ReplayRecorder
from game.storage.user_data import UserDataStore

POLL_INTERVAL_SECONDS = 1
"""The interval between checks for new achievements and for a released file lock."""


class Autosaver:
    """Saves a run. Methods take its `recorder`, or None for a run that is not persistent."""

    def __init__(self, user_data: UserDataStore, app_context: AppContext) -> None:
        self._user_data, self._app_context = user_data, app_context
        self._seconds_since_poll = 0.0

    def resume_run(self) -> ReplayRecorder | None:
        """Return a recorder for the saved run, or None if there is none.

        A new replay starts if the saved one is missing or corrupt.
        """
        if not (saved_run := self._user_data.load_run()):
            return None
        game = Game(self._app_context.resources.catalog, saved_run.run)
        with suppress(UserError):
            return ReplayRecorder.resume_recording(saved_run.replay, game)
        return ReplayRecorder(game)

    def begin_run(self, recorder: ReplayRecorder | None) -> None:
        if recorder:
            self._user_data.begin_run(recorder.game.run, recorder.to_bytes())

    def save_run(self, recorder: ReplayRecorder | None) -> None:
        if recorder:
            run = recorder.game.run
            # During a battle, the save and its replay remain those from the start of the wave.
            self._user_data.save_run(run, b"" if run.phase in ("wave", "result") else recorder.to_bytes())
            self._seconds_since_poll = POLL_INTERVAL_SECONDS

    def save_on_quit(self, recorder: ReplayRecorder | None) -> None:
        if recorder:
            self._user_data.save_on_quit(recorder.game.run, recorder.to_bytes())

    def end_run(self, recorder: ReplayRecorder | None) -> None:
        if recorder:
            self._user_data.end_run(recorder.game.run, recorder.to_bytes())

    def poll_notifications(self, recorder: ReplayRecorder | None, seconds: float) -> None:
        app_context, translate = self._app_context, self._app_context.resources.catalog.text
        self._seconds_since_poll += seconds
        if self._seconds_since_poll >= POLL_INTERVAL_SECONDS:
            self._seconds_since_poll = 0
            self._user_data.retry_write_access()
            for achievement in self._user_data.record_progress(recorder.game.run) if recorder else ():
                hero_name = achievement.unlocks and translate(
                    app_context.resources.catalog.heroes[achievement.unlocks].name_key
                )
                detail_text = (
                    translate("TOAST_UNLOCKED", hero=hero_name)
                    if hero_name
                    else describe_achievement(achievement, app_context.resources.catalog)
                )
                app_context.ui_host.toasts.add(
                    translate("TOAST_ACHIEVEMENT", name=translate(achievement.name_key), news=detail_text),
                    achievement.sprite,
                )
                app_context.ui.sounds.append("achievement")
        while self._user_data.notices:
            app_context.ui_host.toasts.add(
                self._user_data.notices.pop(0).format_message(translate), "ui_alert"
            )

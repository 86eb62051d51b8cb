"""Runs the CLI and writes the visible state after each frame to the path in the first argument.

Xvfb has no vsync, so the frame rate is limited here. No test reads this window's pixels, so only some frames
are rasterised.
"""

import json
import sys
import time
from itertools import count
from pathlib import Path

from game.app.application import Application
from game.app.cli.main import main

REPORT_PATH = Path(sys.argv.pop(1))
FRAME_DELAY_SECONDS = 0.025
RASTERISATION_INTERVAL = 10
original_frame, frame_indices = Application.run_frame, count()


def run_and_report_frame(app, seconds):
    time.sleep(FRAME_DELAY_SECONDS)
    if next(frame_indices) % RASTERISATION_INTERVAL:
        app.app_context.device.discard_frame()
    original_frame(app, seconds)
    scale, ui = app.app_context.ui_host.scale, app.app_context.ui
    frame_state = {
        "screen": app.screen_id,
        "seconds": ui.time,
        "keys": ui.key_labels,
        "controls": {
            str(key): [round(rect.cx * scale), round(rect.cy * scale)]
            for key, rect in ui.control_rects.items()
        },
    }
    if run := app.run_scene and app.run_scene.game.run:
        frame_state |= {
            "wave": run.wave,
            "gold": run.gold,
            "deck": [card_instance and card_instance.id for card_instance in run.decks[0].slots],
            "offers": [offer and offer.id for offer in run.offers],
            "upgrades": sum(run.upgrades.values()),
            "ticks": run.statistics.elapsed_ticks,
            "kills": run.statistics.kill_count,
            "hero": run.battle and [run.battle.player.hero.x, run.battle.player.hero.y],
        }
    REPORT_PATH.with_suffix(".new").write_text(json.dumps(frame_state))
    REPORT_PATH.with_suffix(".new").replace(REPORT_PATH)


Application.run_frame = run_and_report_frame
main()

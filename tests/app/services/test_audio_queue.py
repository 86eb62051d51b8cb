from types import SimpleNamespace

from game.app.services.audio_queue import AudioQueue
from game.audio.commands import Music


def test_soundtrack_is_sent_to_new_speaker_and_then_only_on_change():
    queue, received_commands = AudioQueue(), []
    for frame, tune in enumerate(("menu", "menu", "menu", "shop", "shop", "menu")):
        if frame == 1:
            queue.speaker = SimpleNamespace(send=received_commands.extend)
        queue.queue_soundtrack([Music(tune)])
        queue.flush_commands()
    assert received_commands == [Music("menu"), Music("shop"), Music("menu")]

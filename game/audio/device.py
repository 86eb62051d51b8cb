"""The sound device, as a queue of samples."""

import warnings

from game.audio.units import SAMPLE_RATE
from game.core.arrays import F32
from game.core.errors import UserError

with warnings.catch_warnings():
    # PySDL2 emits a warning on import that names the SDL library it loaded.
    warnings.simplefilter("ignore", UserWarning)
    import sdl2

DEVICE_BUFFER_FRAMES = 512
"""The number of frames that the device reads from the queue at once."""

FRAME_BYTES = 8


class AudioDevice:
    def __init__(self) -> None:
        # Otherwise SDL converts SIGTERM into an event, and this process does not poll events.
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        requested_spec = sdl2.SDL_AudioSpec(SAMPLE_RATE, sdl2.AUDIO_F32SYS, 2, DEVICE_BUFFER_FRAMES)
        is_initialized = sdl2.SDL_Init(sdl2.SDL_INIT_AUDIO) == 0
        self._id = sdl2.SDL_OpenAudioDevice(None, 0, requested_spec, None, 0) if is_initialized else 0
        if not self._id:
            raise UserError(f"no sound device: {sdl2.SDL_GetError().decode(errors='replace')}")
        sdl2.SDL_PauseAudioDevice(self._id, 0)

    @property
    def queued_frames(self) -> int:
        return sdl2.SDL_GetQueuedAudioSize(self._id) // FRAME_BYTES

    def queue_block(self, block: F32) -> None:
        sdl2.SDL_QueueAudio(self._id, block.tobytes(), block.nbytes)

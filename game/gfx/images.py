"""Decodes the built pictures, in a background thread during start-up."""

from concurrent.futures import Future, ThreadPoolExecutor

from PIL import Image

from game.core.errors import UserError
from game.core.paths import BUILT_ASSET_DIRECTORY

DecodedImage = tuple[tuple[int, int], bytes]
"""The image size and its premultiplied RGBA bytes."""

_pending_decodes: dict[str, Future[DecodedImage]] = {}


def prefetch_images(*names: str) -> None:
    executor = ThreadPoolExecutor(1)
    _pending_decodes.update(
        {name: executor.submit(_decode_image, name) for name in names if name not in _pending_decodes}
    )
    executor.shutdown(wait=False)


def load_image(name: str) -> DecodedImage:
    return _pending_decodes.pop(name).result() if name in _pending_decodes else _decode_image(name)


def _decode_image(name: str) -> DecodedImage:
    file = BUILT_ASSET_DIRECTORY / f"{name}.png"
    try:
        with Image.open(file) as image:
            return image.size, image.convert("RGBa" if image.mode == "RGBA" else "RGBA").tobytes()
    except OSError as error:
        raise UserError(f"{file} cannot be read ({error}); `potato assets` rebuilds it") from None

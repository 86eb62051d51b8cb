"""Imports SDL without warnings, and queries the keyboard layout and the system locale."""

import warnings
from collections.abc import Collection

with warnings.catch_warnings():
    # PySDL2 emits a warning on import that names the SDL library it loaded.
    warnings.simplefilter("ignore", UserWarning)
    import sdl2
    from moderngl_window.context.sdl2.window import Window

__all__ = ["Window", "detect_system_language", "get_key_label", "sdl2"]

TRADITIONAL_CHINESE_REGIONS = "TW", "HK", "MO", "Hant"


def get_key_label(scancode_name: str) -> str:
    """Return the label of a physical key in the current keyboard layout."""
    keycode = sdl2.SDL_GetKeyFromScancode(sdl2.SDL_GetScancodeFromName(scancode_name.encode()))
    return sdl2.SDL_GetKeyName(keycode).decode() or scancode_name


def detect_system_language(available_languages: Collection[str]) -> str:
    for locale in sdl2.SDL_GetPreferredLocales():
        language, country = locale.language.decode(), (locale.country or b"").decode()
        if language == "zh":
            country = "TW" if country in TRADITIONAL_CHINESE_REGIONS else "CN"
        if matched_language := next(
            (name for name in (f"{language}_{country}", language) if name in available_languages), None
        ):
            return matched_language
    return "en"

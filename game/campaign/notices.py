"""Notifications to the player about save files."""

from dataclasses import dataclass, field

from game.content.translations import Translations


@dataclass(frozen=True, slots=True)
class Notice:
    key: str
    """The translation key of the message."""
    values: dict[str, str] = field(default_factory=dict)

    def format_message(self, translations: Translations) -> str:
        return translations(self.key, **self.values)

"""Merges mods over the game's data into a `Catalog`, or reports the validation errors."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from game.content.catalog import ALL_KINDS, TABLE_KINDS, Catalog, map_keys_to_attributes
from game.content.loading.paths import (
    find_files,
    find_picture_files,
    find_record_files,
    find_sound_files,
    find_sprite_files,
    find_translation_files,
    list_languages,
)
from game.content.loading.reader import ContentError, ContentReader, is_inside_directory
from game.content.records.bindings import find_binding_errors
from game.content.records.cards import Action, Modifier
from game.content.records.effects import DEFAULT_RIG
from game.content.records.enemies import DEFAULT_LOOT_ID, MAX_MOD_AFFIXES
from game.content.records.moves import MAX_FORM_COUNT, MOVE_IDS
from game.content.records.record import Definition, Table
from game.content.records.signals import SIGNALS
from game.content.records.stats import STATS
from game.content.records.statuses import MAX_MOD_STATUSES
from game.content.records.waves import Rules, Wave
from game.content.translations import DEFAULT_LANGUAGE, Translations
from game.core.errors import UserError
from game.core.json_reader import format_unknown_name
from game.core.paths import BUILT_ASSET_DIRECTORY, DATA_DIRECTORY

REQUIRED_RECORD_IDS = {
    "stats": STATS,
    "heroes": ("potato",),
    "cores": ("lab_linear",),
    "bonuses": ("kinship",),
    "difficulties": ("normal",),
    "enemies": ("dummy",),
    "moves": MOVE_IDS,
    "clips": ("hurt",),
    "abilities": ("dash", "parry", "spring"),
    "loot": (DEFAULT_LOOT_ID,),
    "looks": ("default", "underwater", "boss", "death", "victory"),
    "rigs": (DEFAULT_RIG,),
    "presets": ("proc_machine",),
}
"""The ids of the records that the code looks up by name, by kind."""


def load_catalog(
    mods: Sequence[Path] = (), language: str = DEFAULT_LANGUAGE, new_sprites: Collection[str] = ()
) -> Catalog:
    """Load the game's data and `mods`. Raises `ContentError` with all diagnostics.

    `new_sprites` names the sprites that were added after the atlas was built.
    """
    return CatalogLoader([DATA_DIRECTORY, *mods]).load(language, new_sprites)


def load_strings(mods: Sequence[Path], language: str) -> dict[str, str]:
    loader = CatalogLoader([DATA_DIRECTORY, *mods])
    text = loader.load_translations(language)
    loader.raise_on_diagnostics()
    return text.strings


class CatalogLoader(ContentReader):
    def __init__(self, directories: Sequence[Path]) -> None:
        super().__init__()
        self.directories = directories
        self.origins: dict[tuple[str, str], tuple[Path, str, Definition]] = {}
        """Maps (kind, id) to the effective definition's file, field path prefix and value."""
        self._game_ids: dict[str, set[str]] = {kind: set() for kind in TABLE_KINDS}
        """The ids that the game's own data defines, by kind."""
        self._rule_files: dict[str, Path] = {}
        """For each `section.field` of the rules, the last file that sets it."""

    def load(self, language: str, new_sprites: Collection[str]) -> Catalog:
        for mod in self.directories[1:]:
            self._check_layout(mod)
        self._check_mod_totals()
        tables = {kind: self._load_table(kind) for kind in TABLE_KINDS}
        waves = self._load_waves()
        rules = self._load_rules()
        text = self.load_translations(language)
        sprites = self.read_definition(BUILT_ASSET_DIRECTORY / "atlas.json", dict[str, Any])
        audio = self.read_definition(BUILT_ASSET_DIRECTORY / "audio" / "index.json", dict[str, Any])
        mod_sounds = self._find_mod_sounds()
        # Raise before checking references: every id in a file that failed to load would be reported as
        # unknown.
        self.raise_on_diagnostics()
        catalog = Catalog(**map_keys_to_attributes(tables), waves=waves, rules=rules, text=text)
        audio_names = {kind_name: audio[f"{kind_name}s"] for kind_name in ("sound", "tune", "ambience")}
        audio_names["sound"] |= mod_sounds
        sprite_names = {
            *sprites,
            *new_sprites,
            *(file.stem for file in find_sprite_files(self.directories[1:])),
        }
        self._check_references(catalog, tables, {"sprite": sprite_names, "signal": SIGNALS} | audio_names)
        self._check_consistency(catalog, tables)
        self.raise_on_diagnostics()
        for binding in catalog.bindings:
            for field, message in find_binding_errors(binding, catalog.effects, catalog.rigs):
                self.report_error(self.origins["bindings", binding.id][0], f"{binding.id}.{field}", message)
        self.raise_on_diagnostics()
        return catalog

    def raise_on_diagnostics(self) -> None:
        if self.diagnostics:
            raise ContentError(self.diagnostics)

    def _find_required_files(self, *patterns: str) -> list[Path]:
        """Return the files that match `patterns`.

        If none matches, return the path in the game's data, so that it is reported as missing.
        """
        return find_files(self.directories, *patterns) or [DATA_DIRECTORY / patterns[0]]

    def _check_mod_totals(self) -> None:
        mods = [directory for directory in self.directories if not directory.is_relative_to(DATA_DIRECTORY)]
        json_files = [file for kind in TABLE_KINDS for file in find_record_files(mods, kind)]
        json_files += [*find_files(mods, "rules.json", "waves/*.json"), *find_sound_files(mods)]
        self.check_totals(json_files, "JSON files")
        self.check_totals(find_translation_files(mods), ".po files")

    def _load_rules(self) -> Any:
        """Load and merge the `rules.json` files. Each overrides single fields, so it may omit any."""
        rules: Any = None
        for file in self._find_required_files("rules.json"):
            rules = self.read_definition(file, Rules, partial(self._merge_rules, file, rules)) or rules
        self.origins["rules", ""] = file, "", rules
        return rules

    def _merge_rules(self, file: Path, base: Rules | None, overrides: Any) -> Any:
        """Merge `overrides` into `base`, replacing whole fields.

        The coefficients that a curve omits are 0, and are not inherited.
        """
        if not isinstance(overrides, dict):
            return overrides
        merged_rules = base.model_dump(mode="json") if base else {}
        for section, fields in overrides.items():
            if isinstance(fields, dict) and isinstance(merged_rules.get(section, {}), dict):
                merged_rules[section] = merged_rules.get(section, {}) | fields
                self._rule_files |= {f"{section}.{name}": file for name in fields}
            else:
                merged_rules[section] = fields
        return merged_rules

    def _check_layout(self, mod: Path) -> None:
        kind_keys = list(ALL_KINDS)
        for file in (
            *find_sprite_files([mod]),
            *find_picture_files([mod]),
            *find_files([mod], "shaders/*", "assets/audio/sounds/*"),
        ):
            if not is_inside_directory(file, mod):
                self.report_error(file, "", "a link that leads out of the mod's folder")
        for file in sorted([*mod.glob("*.json"), *mod.glob("*/*.json")]):
            parts = file.relative_to(mod).with_suffix("").parts
            is_hidden = any(part.startswith(".") for part in parts)
            if parts[0] == DATA_DIRECTORY.name:
                self.report_error(
                    file, "", f"a mod has no {DATA_DIRECTORY.name} folder: move what is in it up one level"
                )
            elif not is_hidden and parts[0] not in (*kind_keys, "assets", "stress"):
                self.report_error(file, "", format_unknown_name("kind of content", parts[0], kind_keys))
        for file in sorted(mod.rglob("[!.]*.*.txt")):
            if Path(file.stem).suffix in (".json", ".po", ".svg"):
                self.report_error(file, "", f"an editor has added .txt to its name: rename it to {file.stem}")

    def _load_table(self, kind: str) -> Table[Any]:
        content_kind = TABLE_KINDS[kind]
        records = {}
        fallback_files = [] if content_kind.is_optional else [DATA_DIRECTORY / f"{kind}.json"]
        for file in find_record_files(self.directories, kind) or fallback_files:
            for record in self.read_definition(file, content_kind.schema) or ():
                previous_origin = self.origins.get((kind, record.id))
                if previous_origin and self._get_source_directory(
                    previous_origin[0]
                ) == self._get_source_directory(file):
                    self.report_error(
                        file, f"{record.id}.id", f"this id is already used in {previous_origin[0].name}"
                    )
                records[record.id] = record
                if file.is_relative_to(DATA_DIRECTORY):
                    self._game_ids[kind].add(record.id)
                self.origins[kind, record.id] = file, f"{record.id}.", record
        return Table(content_kind.kind_name, records.values())

    def _find_mod_sounds(self) -> dict[str, Path]:
        """Return the defining file of each mod sound, by name. The audio package parses the definitions."""
        file_by_sound: dict[str, Path] = {}
        for file in find_sound_files(self.directories[1:]):
            for name in self.read_definition(file, dict[str, Any]) or ():
                if name in file_by_sound and file_by_sound[name].parent == file.parent:
                    self.report_error(file, name, f"this name is already used in {file_by_sound[name].name}")
                file_by_sound[name] = file
        return file_by_sound

    def _get_source_directory(self, file: Path) -> Path:
        return max(
            (directory for directory in self.directories if file.is_relative_to(directory)),
            key=lambda candidate: len(candidate.parts),
        )

    def _load_waves(self) -> tuple[Wave, ...]:
        files = {file.name: file for file in self._find_required_files("waves/*.json")}
        waves = []
        for wave_number, name in enumerate(sorted(files, key=lambda name: (len(name), name)), start=1):
            if name != (expected := f"wave_{wave_number:02}.json"):
                self.report_error(
                    files[name], "", f"expected {expected} here: waves are numbered without gaps"
                )
                break
            if wave := self.read_definition(files[name], Wave):
                if wave.wave_num != wave_number:
                    self.report_error(
                        files[name], "wave_num", f"must be {wave_number}, as in the file's name"
                    )
                waves.append(wave)
                self.origins["waves", str(wave_number)] = files[name], "", wave
        return tuple(waves)

    def load_translations(self, language: str) -> Translations:
        available_languages = sorted({*list_languages(self.directories[1:]), DEFAULT_LANGUAGE})
        if language not in available_languages:
            raise UserError(f"unknown language '{language}' (choose from {', '.join(available_languages)})")
        strings: dict[str, str] = {}
        for name in dict.fromkeys((DEFAULT_LANGUAGE, language)):
            for file in self._find_required_files(f"locale/{name}.po", f"locale/*/{name}.po"):
                strings |= self.read_translations(file) or {}
        return Translations(strings)

    def _check_references(
        self, catalog: Catalog, tables: dict[str, Table[Any]], names_by_kind: dict[str, Collection[str]]
    ) -> None:
        """Report unknown references. `names_by_kind` holds the valid names of non-record kinds."""
        names_by_kind |= {table.kind_name: table.indices for table in tables.values()}
        names_by_kind["action"] = {card.id for card in catalog.cards if isinstance(card, Action)}
        names_by_kind["modifier"] = {card.id for card in catalog.cards if isinstance(card, Modifier)}
        summon_card_ids = {card.id for card in catalog.cards if isinstance(card, Action) and card.minion}
        names_by_kind["card that does not summon"] = catalog.cards.indices.keys() - summon_card_ids
        names_by_kind["picture"] = {
            file.stem
            for file in (*BUILT_ASSET_DIRECTORY.glob("*.png"), *find_picture_files(self.directories[1:]))
        }
        for file, prefix, definition in self.origins.values():
            for field, kind_name, name in definition.iterate_references():
                if kind_name == "translation":
                    if name not in catalog.text.strings:
                        self.report_error(file, prefix + field, f"needs a name: add {name} to locale/en.po")
                elif name not in names_by_kind[kind_name]:
                    origin = self._rule_files.get(field, file) if definition is catalog.rules else file
                    self.report_error(
                        origin, prefix + field, format_unknown_name(kind_name, name, names_by_kind[kind_name])
                    )

    def _check_consistency(self, catalog: Catalog, tables: dict[str, Table[Any]]) -> None:
        for kind, required_ids in REQUIRED_RECORD_IDS.items():
            for name in required_ids:
                if name not in tables[kind].indices:
                    self.report_error(DATA_DIRECTORY / f"{kind}.json", name, "the game needs this record")
        for kind, max_count in (("statuses", MAX_MOD_STATUSES), ("affixes", MAX_MOD_AFFIXES)):
            added_ids = [name for name in tables[kind].indices if name not in self._game_ids[kind]]
            for name in added_ids[max_count:]:
                message = f"all mods together may add at most {max_count} {kind}"
                self.report_error(self.origins[kind, name][0], name, message)
        for form in catalog.forms.records[MAX_FORM_COUNT:]:
            self.report_error(
                self.origins["forms", form.id][0], form.id, f"there can be at most {MAX_FORM_COUNT} forms"
            )
        for kit in catalog.heroes:
            if kit.core in catalog.cores.indices and len(kit.deck or ()) > catalog.cores[kit.core].slots:
                file, _, _ = self.origins["heroes", kit.id]
                self.report_error(file, f"{kit.id}.deck", f"does not fit the slots of '{kit.core}'")
        for recipe in catalog.recipes:
            if (
                recipe.vfx in catalog.effects.indices
                and catalog.effects[recipe.vfx or ""].placement != "world"
            ):
                self.report_error(
                    self.origins["recipes", recipe.id][0], f"{recipe.id}.vfx", "must be a world effect"
                )
        boss_ids = {enemy.id for enemy in catalog.enemies if enemy.rank == "boss"}
        for wave in catalog.waves:
            for index, member in enumerate(wave.horde.mix if wave.horde else ()):
                if member.enemy_id in boss_ids:
                    file, _, _ = self.origins["waves", str(wave.wave_num)]
                    self.report_error(
                        file, f"horde.mix[{index}].enemy_id", "an enemy of rank boss belongs in spawn_groups"
                    )
            has_boss = any(group.enemy_id in boss_ids for group in wave.spawn_groups)
            if wave.clear_condition == "kill_boss" and not has_boss:
                file, _, _ = self.origins["waves", str(wave.wave_num)]
                self.report_error(
                    file, "clear_condition", "kill_boss needs a spawn group with an enemy of rank boss"
                )

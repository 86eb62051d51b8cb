"""`Game`, the facade over a run and its rules. All changes go through `Game.apply`."""

from dataclasses import dataclass

from game.campaign.builds.builds import apply_build
from game.campaign.cheats import apply_cheat, apply_god_mode
from game.campaign.commands import (
    BuyDuplicate,
    BuyOffer,
    Cheat,
    CombineCards,
    Command,
    CommandRejectedError,
    MoveCard,
    PickUpgrade,
    RerollOffers,
    RetryWave,
    SelectWand,
    SellCard,
    SetCardParameters,
    SetDifficulty,
    StartEndless,
    StartWave,
    ToggleOfferLock,
    Undo,
)
from game.campaign.persistence.repair import restore_suspended_cards
from game.campaign.progression import add_xp, apply_upgrade_choice, compute_hero_stats, roll_upgrade_choices
from game.campaign.shop import shop
from game.campaign.shop.inventory import (
    combine_cards,
    get_slots,
    move_card,
    record_recipes,
    set_card_parameters,
)
from game.campaign.shop.undo import capture_undo_state, push_undo_state, undo_last_edit
from game.campaign.state import BATTLE_PHASES, Run
from game.campaign.wave_loop import advance_battle, start_wave
from game.campaign.waves.budget import compute_gold_budget, compute_xp_budget
from game.campaign.waves.retry import change_difficulty, retry_wave
from game.campaign.waves.setup import check_wave
from game.content.catalog import Catalog
from game.content.records.builds import Build
from game.content.records.record import MAX_WAVE_NUMBER
from game.content.records.stats import Stats
from game.core.random import RandomStream
from game.sim.state.events import Events
from game.sim.state.tick_context import TickInput
from game.wands.deck import create_default_deck


@dataclass(frozen=True, slots=True)
class RunConfig:
    seed: int
    hero: str = "potato"
    difficulty: str = "normal"
    wave: int = 1
    """A later starting wave grants the gold, levels and upgrade picks of the skipped waves."""
    build: Build | None = None
    """If set, replaces `hero` and the gold and upgrade picks of any skipped waves."""

    def validate_fields(self, catalog: Catalog) -> None:
        """Raise `UserError` if `wave`, `hero` or `difficulty` does not exist."""
        check_wave(self.wave)
        catalog.heroes.index(self.hero)
        catalog.difficulties.index(self.difficulty)


@dataclass(frozen=True, slots=True)
class Game:
    catalog: Catalog
    run: Run

    @classmethod
    def start(cls, catalog: Catalog, config: RunConfig) -> Game:
        config.validate_fields(catalog)
        hero_kit = catalog.heroes[config.hero]
        run = Run(
            seed=config.seed,
            hero=config.hero,
            difficulty=config.difficulty,
            lowest_difficulty=config.difficulty,
            decks=[create_default_deck(catalog, hero_kit.core, hero_kit.deck)],
            gold=catalog.rules.shop.starting_gold,
            offer_rng=RandomStream(config.seed, "offers"),
            upgrade_rng=RandomStream(config.seed, "upgrades"),
            drop_rng=RandomStream(config.seed, "drops"),
            wave=config.wave - 1,
            pending_upgrade_count=config.wave - 1,
            is_assisted=config.wave > 1,
        )
        for skipped_wave in range(1, config.wave):
            run.gold += compute_gold_budget(catalog, skipped_wave)
            add_xp(run, catalog, compute_xp_budget(catalog, skipped_wave))
        if config.build:
            apply_build(run, catalog, config.build)
            run.gold, run.pending_upgrade_count = catalog.rules.shop.starting_gold, 0
        game = cls(catalog, run)
        game._enter_upgrade_or_shop()
        if run.offers and (first_offer := run.offers[0]):
            run.gold = max(run.gold, first_offer.price)
        return game

    @property
    def stats(self) -> Stats:
        return compute_hero_stats(self.run, self.catalog)

    @property
    def is_over(self) -> bool:
        return self.run.phase in ("died", "cleared")

    @property
    def can_start_endless(self) -> bool:
        return self.run.phase == "cleared" and self.run.wave < MAX_WAVE_NUMBER

    def apply(self, command: Command) -> Events:
        """Apply `command`, or raise `CommandRejectedError` and leave the run unchanged.

        Only `TickInput` advances time.
        """
        run = self.run
        if isinstance(command, TickInput) and run.phase in BATTLE_PHASES and run.battle:
            if run.god_mode:
                apply_god_mode(run.battle)
            events = advance_battle(run, self.catalog, run.battle, command)
            if run.phase == "upgrade":
                run.pending_upgrade_count += 1
                self._enter_upgrade_or_shop()
            return events
        if isinstance(command, PickUpgrade) and run.phase == "upgrade":
            apply_upgrade_choice(run, command.choice_index)
            self._enter_upgrade_or_shop()
        elif isinstance(command, StartEndless) and self.can_start_endless:
            run.pending_upgrade_count += 1
            self._enter_upgrade_or_shop()
        elif isinstance(command, RetryWave):
            retry_wave(run, self.catalog)
        elif isinstance(command, SetDifficulty) and not self.is_over:
            change_difficulty(run, self.catalog, command.difficulty)
        elif isinstance(command, Cheat) and not self.is_over:
            apply_cheat(run, self.catalog, command)
        elif run.phase == "shop":
            self._apply_shop_command(command)
        else:
            raise CommandRejectedError
        return Events()

    def _apply_shop_command(self, command: Command) -> None:
        run, catalog = self.run, self.catalog
        match command:
            case RerollOffers():
                shop.reroll_offers(run, catalog)
            case Undo():
                undo_last_edit(run)
            case SelectWand(wand_index) if get_slots(run, wand_index):
                run.active_wand = wand_index
            case StartWave():
                start_wave(run, catalog)
            case _:
                undo_state = capture_undo_state(run)
                self._apply_undoable(command)
                push_undo_state(run, undo_state)
        record_recipes(run, catalog)

    def _apply_undoable(self, command: Command) -> None:
        """Apply a shop command that supports undo."""
        run, catalog = self.run, self.catalog
        match command:
            case BuyOffer():
                shop.buy_offer(run, catalog, command)
            case BuyDuplicate():
                shop.buy_duplicate(run, catalog, command)
            case MoveCard(source, target, should_insert):
                move_card(run, catalog, source, target, should_insert)
            case CombineCards(source, target):
                combine_cards(run, catalog, source, target)
            case SetCardParameters(address, parameters):
                set_card_parameters(run, catalog, address, parameters)
            case SellCard(address):
                shop.sell_card(run, catalog, address)
            case ToggleOfferLock(offer_index):
                shop.toggle_lock(run, offer_index)
            case _:
                raise CommandRejectedError

    def _enter_upgrade_or_shop(self) -> None:
        run = self.run
        roll_upgrade_choices(run, self.catalog)
        if run.upgrade_choices:
            run.phase = "upgrade"
        else:
            run.pending_upgrade_count = 0
            run.wave += 1
            shop.open_shop(run, self.catalog)
            restore_suspended_cards(run, self.catalog)

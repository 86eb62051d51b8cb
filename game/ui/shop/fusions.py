"""Tooltip text for the fusions that a shop item would create."""

from game.campaign.commands import Command
from game.content.catalog import Catalog
from game.content.records.cards import Card
from game.content.records.record import NamedRecord
from game.ui.descriptions.cards import format_card_summary
from game.ui.descriptions.world import get_display_name
from game.ui.shop.forecast import Forecast, FusionPair
from game.ui.toolkit import theme
from game.ui.toolkit.widgets import TextSpan


def build_fusion_notes(
    catalog: Catalog, forecast: Forecast, command: Command | None, shop_item: NamedRecord
) -> list[TextSpan]:
    """Return tooltip notes on the fusions of `shop_item`.

    Only a fusion that the editor is previewing is named, so that no recipe is revealed early.
    """
    lines = [_describe_fusion(catalog, fusion_pair) for fusion_pair in forecast.predict_fusions(command)]
    if not lines and isinstance(shop_item, Card) and (fusion_slot := forecast.find_fusion_slot(shop_item.id)):
        address, fusion_pair = fusion_slot
        core = catalog.cores[forecast.baseline.loadout.decks[address.wand_index or 0].core]
        names = _get_ingredient_names(catalog, fusion_pair)
        lines = [
            catalog.text(
                "SHOP_COULD_FUSE", core=get_display_name(catalog, core), slot=address.slot_index + 1, **names
            )
        ]
    return [TextSpan(line, theme.GOLD) for line in lines]


def _describe_fusion(catalog: Catalog, fusion_pair: FusionPair) -> str:
    result = catalog.cards[fusion_pair.result_card_id]
    name, description = get_display_name(catalog, result), format_card_summary(catalog, result)
    return catalog.text(
        "SHOP_WOULD_FUSE", card=name, does=description, **_get_ingredient_names(catalog, fusion_pair)
    )


def _get_ingredient_names(catalog: Catalog, fusion_pair: FusionPair) -> dict[str, str]:
    first_name, second_name = (
        get_display_name(catalog, catalog.cards[name])
        for name in (fusion_pair.first_card_id, fusion_pair.second_card_id)
    )
    return {"first": first_name, "second": second_name}

"""What the networks above the encoder have in common."""

from dataclasses import asdict
from typing import Any, Self

from torch import nn

from spacy_perin.coding import Inventory


class ParserNetwork[SettingsT, InventoryT: Inventory](nn.Module):
    """A network whose shape follows from its settings, its inventory and its encoder's shape."""

    settings_kind: Any
    inventory_kind: type[InventoryT]

    def __init__(
        self, settings: SettingsT, inventory: InventoryT, *, encoder_width: int, encoder_layers: int
    ) -> None:
        super().__init__()
        self.settings = settings
        self.inventory = inventory
        self.read_only = (inventory,)
        self.encoder_shape = {"encoder_width": encoder_width, "encoder_layers": encoder_layers}
        self.build(settings, inventory, encoder_width, encoder_layers)

    def build(
        self, s: SettingsT, inventory: InventoryT, encoder_width: int, encoder_layers: int
    ) -> None:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        settings: Any = self.settings
        return {
            "settings": asdict(settings),
            "inventory": self.inventory.to_json(),
            "encoder": self.encoder_shape,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """A network of the saved shape, whose weights are still to be loaded."""
        inventory = cls.inventory_kind.from_json(data["inventory"])
        return cls(cls.settings_kind(**data["settings"]), inventory, **data["encoder"])

"""The shop and the inventory."""

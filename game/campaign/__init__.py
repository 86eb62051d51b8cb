"""The run: phases, waves, shop, upgrades, commands and snapshots."""

"""Tools that run the simulation without a player: bots, stress scenes and the firing range."""

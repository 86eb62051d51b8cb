"""Systems for the hero's shots, zones and minions."""

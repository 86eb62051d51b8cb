"""Damage, statuses and catalysts, which all attackers share."""

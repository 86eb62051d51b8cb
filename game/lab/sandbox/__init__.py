"""The lab room, its dummies and the damage meter."""

"""Persistent user data: settings, profile, saved runs and replays."""

"""Keeps score for card games played with real cards."""

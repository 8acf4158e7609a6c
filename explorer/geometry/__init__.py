"""Boundaries, ticks and places on the screen, as arrays. No Qt."""

"""Paints and caches map tiles of what a player sees. It knows no web framework."""

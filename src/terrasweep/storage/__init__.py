"""Saves and loads players, planets and classic games, on SQLite or PostgreSQL. Every call blocks, so use a thread."""

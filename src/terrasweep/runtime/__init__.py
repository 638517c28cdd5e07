"""Runs the worlds that are open: one writer for each, its floods, its viewers and its tiles."""

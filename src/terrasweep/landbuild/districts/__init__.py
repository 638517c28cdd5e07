"""Cuts Earth's land into districts."""

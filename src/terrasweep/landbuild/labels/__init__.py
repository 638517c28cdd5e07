"""Builds `labels.zip`: the rivers, borders and names that an atlas prints over its relief."""

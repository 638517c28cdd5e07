"""Gives a map of one's own its goals, districts and scenery, from a file of regions and from the built Earth."""

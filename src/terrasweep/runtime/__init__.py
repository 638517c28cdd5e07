"""Private. Planets while they are open: one writer each, their floods, their viewers and their tiles."""

"""Finds what the visible numbers prove. The solver is given codes, so it knows no more than a player."""

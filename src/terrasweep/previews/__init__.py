"""Draws the pictures that links unfold into.

Pillow takes memory that a server need not pay until a picture is asked for. So import only `framing` and `sketches`
before then.
"""

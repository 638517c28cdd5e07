"""The inner loops, compiled by numba. They take flat arrays, and trust their callers to have checked them.

numba widens `uint32 * uint32` and turns `uint64 + 1` into a signed number, so every step and constant is cast.
"""

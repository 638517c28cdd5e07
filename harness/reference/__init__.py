"""Naive twins of the kernels and the rules, which the tests hold the real ones against."""

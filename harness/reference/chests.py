"""Where chests lie. Shares only the balance table with the engine, and takes numbers or arrays of them."""

from terrasweep.balance import BALANCE


def murmur_mix(v):
    v = (v ^ (v >> 16)) * 0x85EBCA6B % 2**32
    v = (v ^ (v >> 13)) * 0xC2B2AE35 % 2**32
    return v ^ (v >> 16)


def zeros_a_chest(density):
    if density < BALANCE.floods_join_below_density:
        return BALANCE.zeros_a_chest_where_floods_join
    return min(BALANCE.terrains, key=lambda terrain: abs(terrain.density - density)).zeros_a_chest


def is_chest_spot(seed, x, y, density):
    """A spot has a chest if it is a zero."""
    roll = murmur_mix(murmur_mix(y // 8 * 2**16 + x // 8 + 1) ^ seed)
    return (roll % 64 == y % 8 * 8 + x % 8) & (roll < 64 * 2**32 // zeros_a_chest(density))

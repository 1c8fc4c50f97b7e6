import math


def order_index(x):
    """ceil(0.28 n)"""
    return math.ceil(0.28 * len(x))


def normal_sample(rng, n):
    return rng.normal(size=n)

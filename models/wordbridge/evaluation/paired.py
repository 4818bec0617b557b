"""Tests whether two systems differ on the same words by more than chance."""

from collections.abc import Sequence

from scipy.special import bdtr

SIGNIFICANT = 0.05


def sign_test(one: Sequence[float], other: Sequence[float]) -> float:
    """Returns the two-sided p-value of the sign test, from the words on which the two systems differ.

    For results that are only right or wrong, this is McNemar's test.
    """
    wins = [a > b for a, b in zip(one, other, strict=True) if a != b]
    return min(1.0, 2 * float(bdtr(min(sum(wins), len(wins) - sum(wins)), len(wins), 0.5))) if wins else 1.0

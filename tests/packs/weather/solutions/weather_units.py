"""Temperatures

Turn readings from one unit into another, and follow how they change.
"""

import numpy as np

Array = np.ndarray


def to_celsius(fahrenheit: Array) -> Array:
    """Return each temperature in degrees Celsius.

    Subtract 32, then multiply by 5 / 9.

    >>> to_celsius(np.array([212.0]))
    array([100.])
    """
    ### BEGIN SOLUTION
    return (fahrenheit - 32) * 5 / 9
    ### END SOLUTION


class Thermometer:
    """Remember the highest of some readings.

    read(fahrenheit) takes an array of readings. highest() returns the highest
    of all the readings so far, in degrees Celsius.
    """

    def __init__(self) -> None:
        ### BEGIN SOLUTION
        self.record = -np.inf
        ### END SOLUTION

    def read(self, fahrenheit: Array) -> None:
        ### BEGIN SOLUTION
        self.record = max(self.record, to_celsius(fahrenheit).max())
        ### END SOLUTION

    def highest(self) -> float:
        ### BEGIN SOLUTION
        return self.record
        ### END SOLUTION

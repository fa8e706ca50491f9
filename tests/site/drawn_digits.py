"""Digits as a mouse or a finger gives them. The shapes are model-drawn, in three styles each."""

import numpy as np

# Points "x,y" on a grid of 100 by 100, which a smooth line runs through. "/" is a corner, and "|" lifts the pen.
SHAPES = {
    0: [
        "50,0 25,15 17,50 27,88 50,100 74,85 82,48 73,13 50,0",
        "62,2 36,14 20,55 28,94 52,94 76,55 76,14 56,4 44,12",
        "40,4 14,22 6,58 26,94 62,96 90,68 88,26 60,2",
    ],
    1: ["50,0 50,50 50,100", "64,0 52,48 38,100", "38,16 54,0 / 54,0 52,50 51,100"],
    2: [
        "20,24 34,4 58,1 76,18 68,48 42,76 16,98 / 16,98 50,98 86,98",
        "26,18 46,2 70,10 72,42 50,80 26,96 12,84 28,68 56,80 88,96",
        "18,10 45,3 72,8 / 72,8 48,52 18,94 / 18,94 55,92 90,90",
    ],
    3: [
        "22,14 46,0 72,12 68,36 42,48 / 42,48 72,56 78,82 52,100 20,88",
        "28,6 58,2 74,18 58,38 38,44 / 38,44 66,50 74,72 50,94 16,96",
        "20,2 48,2 76,2 / 76,2 42,40 / 42,40 72,48 78,78 52,99 20,90",
    ],
    4: [
        "28,2 22,30 14,60 / 14,60 50,58 88,56 | 68,4 66,50 64,100",
        "58,0 34,34 10,66 / 10,66 50,66 92,66 | 62,2 62,50 62,100",
        "24,0 18,36 30,52 70,46 | 76,0 70,50 62,100",
    ],
    5: [
        "30,2 27,22 24,44 / 24,44 52,38 76,56 74,86 48,100 18,88 | 30,2 55,2 80,2",
        "84,2 58,4 34,6 / 34,6 26,42 / 26,42 56,44 70,68 52,94 16,92",
        "36,8 26,40 50,46 68,66 54,94 20,90 | 42,14 66,6 92,0",
    ],
    6: [
        "66,0 38,22 22,60 30,92 56,98 76,78 66,54 42,56 25,74",
        "58,0 34,32 24,72 40,98 70,90 80,64 60,56 42,74 40,94",
        "74,8 52,1 28,26 21,66 36,97 64,96 78,72 62,48 38,50 22,64",
    ],
    7: [
        "14,3 50,3 84,3 / 84,3 60,50 40,100",
        "18,28 19,4 / 19,4 50,4 80,3 / 80,3 64,50 54,100",
        "12,12 46,6 82,2 / 82,2 66,34 50,68 42,100",
    ],
    8: [
        "70,14 48,0 26,16 38,40 66,58 74,84 50,100 26,86 34,60 60,38 70,14",
        "50,0 28,20 50,44 72,20 50,0 | 50,44 24,70 50,100 76,70 50,44",
        "68,6 42,4 32,24 54,52 60,82 38,100 20,84 44,52 82,12",
    ],
    9: [
        "74,12 50,0 24,16 24,42 50,46 74,20 / 74,12 70,55 64,100",
        "72,10 46,2 22,26 34,48 60,38 76,14 / 76,14 60,58 44,100",
        "76,24 56,1 28,8 22,34 46,50 72,38 76,24 / 76,24 76,62 62,94 30,96",
    ],
}


def strokes_of(digit, style=0):
    strokes = SHAPES[digit][style].split("|")
    return [np.concatenate([_smooth(piece) for piece in stroke.split("/")]) for stroke in strokes]


def _smooth(piece, between=6):
    """A cubic curve from each point to the next, which leaves it in the direction of its two neighbours."""
    points = np.array([point.split(",") for point in piece.split()], float)
    slopes, t = np.gradient(points, axis=0), np.linspace(0, 1, between, endpoint=False)[:, None, None]
    start, end = points[:-1], points[1:]
    curves = start + (end - start) * t**2 * (3 - 2 * t) + t * (1 - t) * (slopes[:-1] * (1 - t) - slopes[1:] * t)
    return np.concatenate([*curves.transpose(1, 0, 2), points[-1:]])


def by_a_shaky_hand(strokes, rng):
    """Slanted, stretched and shaken, in any size from 40 to 280 pixels and any place, on whole pixels."""
    shape = np.array([[rng.uniform(0.75, 1.2), rng.uniform(-0.1, 0.1)], [rng.uniform(-0.25, 0.15), 1]])
    size, place = rng.uniform(0.4, 2.8), rng.uniform(0, 200, 2)
    shaken = [stroke + rng.normal(0, 0.6, stroke.shape).cumsum(axis=0) for stroke in strokes]
    return [np.rint(stroke @ shape * size + place) for stroke in shaken]

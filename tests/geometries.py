"""Shapes and degradations that every method must cope with."""

from facesr import Degradation

AWKWARD = [
    ((41, 29), Degradation("40/15")),
    ((7, 31), Degradation(8)),
    ((33, 20), Degradation(4, kernel="pyramid")),
    ((13, 12), Degradation(1.3, kernel="box")),
]

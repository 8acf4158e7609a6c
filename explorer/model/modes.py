"""The three modes: how scores (rows, …) become probabilities and decisions."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.losses import CrossEntropy, LogLoss, Loss, sigmoid, softmax

ModeName = Literal["binary", "ovr", "softmax"]
"""The name under which a mode is saved."""

REST = -1
"""Stands for "every other class", the negative side of a binary model of several classes."""


class Mode(ABC):
    """What a mode does.

    equation   what comes before and after a row's score, with a place for the class's name
    two_sided  it has one row of θ, a positive class and a threshold
    competing  its rows of θ share one probability out, and are not models of their own
    letter     what the textbook calls a row's probability
    """

    name: ModeName
    title: str
    summary: str
    loss: Loss
    equation: tuple[str, str]
    two_sided = competing = False
    letter = "h"

    def outputs(self, classes: tuple[int, ...], positive: int | None) -> tuple[int, ...]:
        """The class behind each probability, given the two or more that have points."""
        return classes

    def rows(self, outputs: int) -> range:
        """The output that each row of θ speaks for."""
        return range(outputs)

    @abstractmethod
    def probabilities(self, scores: Floats) -> Floats:
        """(outputs, …), summing to 1."""

    def log_odds(self, scores: Floats, row: int) -> Floats:
        """What the sigmoid turns into that row's h."""
        own: Floats = scores[row]
        return own

    def decide(self, scores: Floats, cut: float) -> Integers:
        """The predicted output: the one with the highest score."""
        best, winner = scores[0].copy(), np.zeros(scores.shape[1:], np.uint8)
        for k in range(1, len(scores)):  # several times as fast as argmax down the first axis
            np.maximum(winner, (scores[k] > best) * np.uint8(k), out=winner)
            np.maximum(best, scores[k], out=best)
        return winner


class Binary(Mode):
    """h = g(z) is the probability of the positive class. The outputs are (negative, positive)."""

    name, title, summary = "binary", "Binary", "One sigmoid: the positive class or not"
    loss, equation = LogLoss(), ("h = P({}) = g(", ")")
    two_sided = True

    def outputs(self, classes: tuple[int, ...], positive: int | None) -> tuple[int, ...]:
        if positive is None or positive not in classes:
            positive = classes[-1]
        others = [label for label in classes if label != positive]
        return (others[0] if len(others) == 1 else REST, positive)

    def rows(self, outputs: int) -> range:
        return range(1, 2)

    def probabilities(self, scores: Floats) -> Floats:
        return sigmoid(np.concatenate([-scores, scores]))

    def decide(self, scores: Floats, cut: float) -> Integers:
        """Positive where z ≥ cut. A threshold of 0.5 on h is a cut of 0 on z."""
        positive: Integers = (scores[0] >= cut).view(np.uint8)
        return positive


class OneVsRest(Mode):
    """A binary model for each class, whose h are divided by their sum."""

    name, title = "ovr", "One-vs-rest"
    summary = "One binary model for each class against the rest; the largest h wins"
    loss, equation = LogLoss(), ("h({}) = g(", ")")

    def probabilities(self, scores: Floats) -> Floats:
        # Below z = −40, h is eᶻ to the last digit, so lifting such scores keeps their ratios.
        best = scores.max(axis=0)
        if (best < -40).any():
            scores = np.where(best < -40, scores - best - 40, scores)
        h = sigmoid(scores)
        h /= h.sum(axis=0)
        return h


class Softmax(Mode):
    """One model, in which the classes compete."""

    name, title = "softmax", "Softmax"
    summary = "One model for all the classes, whose probabilities sum to 1"
    loss, equation = CrossEntropy(), ("z({}) = ", "")
    competing, letter = True, "p"

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(scores)

    def log_odds(self, scores: Floats, row: int) -> Floats:
        """zₖ − log Σⱼ≠ₖ exp(zⱼ)"""
        others = np.delete(scores, row, axis=0)
        top = others.max(axis=0)
        odds: Floats = scores[row] - top - np.log(np.exp(others - top).sum(axis=0))
        return odds


BINARY, SOFTMAX, ONE_VS_REST = Binary(), Softmax(), OneVsRest()
MODES: dict[ModeName, Mode] = {mode.name: mode for mode in (BINARY, SOFTMAX, ONE_VS_REST)}

"""Plots: the canvas, the cost curve, and what every plot is drawn with."""

"""Builds a program that needs no Python, for the system that it is built on."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

"""Penalties. A new one is a file here, and the setting that holds its λ."""

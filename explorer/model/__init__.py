"""The mathematics: features, costs, optimisers and runs. NumPy and SciPy only."""

"""Where somebody's own gradient descent goes wrong, and which slip explains it."""

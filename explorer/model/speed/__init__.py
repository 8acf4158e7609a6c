"""What makes fitting quick. None of it changes an optimum, so a first reading can skip it."""

"""What the program accepts, and the error that it raises for everything else."""

MAX_POINTS = 1_000_000
MAX_PREDICTORS = 50
MAX_LEVELS = 50
MAX_TERMS = 500
MAX_FEATURES = 100_000_000  # points × terms
MAX_COUNT = 999_999_999  # the sum of a table's counts
MAX_CLASSES = 20
MAX_DEGREE = 10
MAX_COLUMNS = 2_000
# A table's titles, comments and incomplete rows are not points.
MAX_ROWS = MAX_POINTS + 10_000
MAX_FILE_BYTES = 500_000_000
MAX_MAGNITUDE = 1e100


class Refusal(ValueError):
    """Input that cannot be used. The message is for the user, and names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon long work."""


def check_counts(points: int, classes: int) -> None:
    if points > MAX_POINTS:
        raise Refusal(f"There are {points:,} points; the limit is {MAX_POINTS:,}.")
    if classes > MAX_CLASSES:
        raise Refusal(f"There are {classes:,} classes; the limit is {MAX_CLASSES}.")


def check_features(points: int, terms: int) -> None:
    if points * terms > MAX_FEATURES:
        raise Refusal(
            f"{points:,} points × {terms} terms is past the limit of {MAX_FEATURES:,}. "
            "Use a lower degree or fewer predictors."
        )


def check_magnitude(lowest: float, highest: float) -> None:
    """Refuse coordinates whose extremes are NaN, infinite or too large to square."""
    if not -MAX_MAGNITUDE <= lowest <= highest <= MAX_MAGNITUDE:
        raise Refusal(f"Every coordinate must be a number within ±{MAX_MAGNITUDE:g}.")

"""Reading a CSV file, against pandas.read_csv.

Our time runs from the path to the finished data set; pandas' ends at the data frame.
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from explorer.files.tables import choose_columns, read_table, to_dataset

SIZES = (100_000, 1_000_000)
REPEATS = 5


@dataclass(frozen=True)
class Shape:
    name: str
    row: str
    classes: tuple[str, str] = ("0", "1")
    missing: float = 0.0
    separator: str = ","
    decimal: str = "."


SHAPES = (
    Shape("numeric labels", "{!r},{!r},{}"),
    Shape("short numbers", "{:.2f},{:.2f},{}"),
    Shape("text labels", "{!r},{!r},{}", ("rejected", "admitted")),
    Shape("all quoted", '"{!r}","{!r}","{}"', ("no, never", "yes")),
    Shape("2% missing", "{!r},{!r},{}", missing=0.02),
    Shape("decimal commas", "{!r};{!r};{}", separator=";", decimal=","),
    Shape("CRLF", "{!r},{!r},{}\r"),
    Shape("exponents", "{:.18e},{:.18e},{}"),
)


def write(path: Path, shape: Shape, rows: int) -> None:
    random = np.random.default_rng(0)
    points = random.normal(size=(rows, 2))
    labels = (points.sum(axis=1) > random.logistic(size=rows)).tolist()
    points[random.random(rows) < shape.missing, 0] = np.nan
    lines = [
        shape.row.format(*point, shape.classes[label])
        for point, label in zip(points.tolist(), labels, strict=True)
    ]
    text = "\n".join([shape.separator.join(["x1", "x2", "label"]), *lines, ""])
    path.write_text(
        text.replace("nan", "").replace(".", shape.decimal), encoding="utf-8", newline=""
    )


def seconds(work: Callable[[], object]) -> float:
    """Processor time, which other programs disturb less than the clock's."""
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(path: Path, shape: Shape) -> tuple[float, float]:
    """Our best time and pandas' best, taken in turns."""
    import pandas as pd  # type: ignore[import-untyped, unused-ignore]

    def ours() -> object:
        table = read_table(path)
        return to_dataset(table, choose_columns(table))

    def theirs() -> object:
        return pd.read_csv(path, sep=shape.separator, decimal=shape.decimal)

    own, other = zip(*[(seconds(ours), seconds(theirs)) for _ in range(REPEATS)], strict=True)
    return min(own), min(other)


def main() -> None:
    print("Reading a CSV file: our time ÷ pandas.read_csv's (target: at most 2)")
    print(f"{'':16}" + "".join(f"{rows:>17,} rows" for rows in SIZES) + "    growth")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.csv"
        for shape in SHAPES:
            times = []
            for rows in SIZES:
                write(path, shape, rows)
                times.append(compare(path, shape))
            cells = "".join(f"{own / other:10.2f} ({own * 1e3:6.0f} ms)" for own, other in times)
            print(f"{shape.name:16}{cells}{times[-1][0] / times[0][0]:10.1f}")


if __name__ == "__main__":
    main()

"""The table of penalties. A new one is a new file and a line here."""

from explorer.model.penalties.l2 import L2
from explorer.model.penalties.penalty import Penalty

PENALTIES: dict[str, type[Penalty]] = {
    "l2": L2,
}
"""Each is listed under the setting that holds its λ."""

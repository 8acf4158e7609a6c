"""What the detail views work out from a fit."""

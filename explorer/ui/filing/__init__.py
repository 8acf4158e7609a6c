"""Opening, saving, importing, exporting and recovery."""

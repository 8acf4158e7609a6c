"""Plain controls and layouts, which know nothing of the model."""

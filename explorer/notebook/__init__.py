"""For scripts and notebooks: `check`, `show`, and a result's picture. None of it imports Qt."""

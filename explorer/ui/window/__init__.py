"""The main window, its commands, and where its parts go."""

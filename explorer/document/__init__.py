"""What the user is working on, as frozen values, and the edits that make new ones."""

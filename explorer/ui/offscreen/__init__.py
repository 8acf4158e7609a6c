"""Pictures for files and the clipboard."""

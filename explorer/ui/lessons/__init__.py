"""The card that leads through a lesson."""

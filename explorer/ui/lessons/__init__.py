"""The side panel that leads through a lesson."""

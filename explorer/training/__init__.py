"""The model thread and the playhead. No Qt."""

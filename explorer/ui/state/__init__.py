"""What the window knows: the document, the clock that plays it, and the pointer."""

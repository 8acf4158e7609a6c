"""PySide walks up its own record of who owns whom, and never comes back if that has a circle."""

import shiboken6


def owner_of(widget):
    """What PySide takes to be its parent, as it prints it."""
    (line,) = (line for line in shiboken6.dump(widget).splitlines() if line.startswith("parent"))
    return line


def test_a_hidden_canvas_does_not_come_to_own_the_column_that_holds_it(user):
    column = user.canvas.parentWidget()
    user.view("sigmoid")
    user.window.arrangement.enlarge("details", fill=True)
    assert user.canvas.isHidden()
    assert "Canvas" not in owner_of(column)

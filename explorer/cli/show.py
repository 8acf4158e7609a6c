"""The process that `explorer.show` starts. It is no subcommand: its input comes through a pipe."""

import os

from explorer.cli.system import NO_DISPLAY, check_system
from explorer.files.messages import received, send
from explorer.model.limits import Refusal

_NONE = "There is no display to open a window on."


def main(words: list[str]) -> int:
    # The pipes are taken for the caller alone, so that nothing else reads or writes them.
    heard, answers = received(os.fdopen(os.dup(0), "rb")), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _, project = next(heard)
    try:
        check_system()
    except Refusal as refusal:  # its advice is for the command
        raise Refusal(str(refusal).replace(NO_DISPLAY, _NONE)) from refusal

    from explorer.ui.window.application import make_application, open_window, run
    from explorer.ui.window.caller import Caller

    application = make_application(_NONE)
    send(answers, "ready")
    window = open_window(application)
    caller = Caller(window, project, heard, answers)
    status = run(application, window)
    caller.say_goodbye()
    return status

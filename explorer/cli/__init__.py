"""The `logit-explorer` command. Each subcommand imports only what it needs."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from explorer.model.limits import Refusal

SUBCOMMANDS = ("fit", "render")

# Exit statuses.
DIVERGED = 1
REFUSED = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    name = words.pop(0) if words and words[0] in SUBCOMMANDS else "open"
    try:
        status: int = import_module(f"explorer.cli.{name}").main(words)
    except Refusal as refusal:
        print(f"logit-explorer: {refusal}", file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("logit-explorer: There is not enough memory for this.", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    return status

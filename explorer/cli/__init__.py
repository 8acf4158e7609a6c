"""The `logit-explorer` command. Each subcommand imports only what it needs."""

import sys
from collections.abc import Sequence
from importlib import import_module

from explorer.cli.terminal import escaped, safe_output
from explorer.model.limits import Refusal

SUBCOMMANDS = ("fit", "render", "predict", "check")

# Exit statuses.
DIVERGED = 1
REFUSED = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in SUBCOMMANDS else "open"
    with safe_output():
        try:
            return _run(name, words)
        except Refusal as refusal:
            cause = str(refusal)
        except MemoryError:
            cause = "There is not enough memory for this."
        except KeyboardInterrupt:
            return INTERRUPTED
        print(f"logit-explorer: {escaped(cause)}", file=sys.stderr)
        return REFUSED


def _run(name: str, words: list[str]) -> int:
    try:
        return int(import_module(f"explorer.cli.{name}").main(words))
    finally:
        sys.stdout.flush()

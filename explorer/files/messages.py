"""What a Python caller and its window say to each other, over a pair of pipes.

A message is a line with a word and a length, and then so many bytes: a project, or some text.

    to the window    open, get, wait (the caller is waiting for it to close), go (no longer), close
    from the window  ready, data (in answer to get; empty if nothing has changed), closed
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO


def send(pipe: IO[bytes], word: str, content: bytes = b"") -> bool:
    """False if the other side has gone."""
    with suppress(OSError, ValueError):
        pipe.write(f"{word} {len(content)}\n".encode() + content)
        pipe.flush()
        return True
    return False


def received(pipe: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """Until the other side has gone. Anything else that Python prints as it starts is skipped."""
    for line in pipe:
        word, _, length = line.decode(errors="replace").strip().partition(" ")
        if word.isalpha() and length.isdecimal():
            if len(content := pipe.read(int(length))) < int(length):
                return
            yield word, content

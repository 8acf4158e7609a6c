"""`logit-explorer check`: find where a descent of your own goes wrong."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from explorer.cli import options
from explorer.files.thetas import read_thetas, thetas_in
from explorer.model.checking.finding import check_descent
from explorer.model.checking.textbook import plain
from explorer.model.limits import Refusal
from explorer.model.settings import SETTINGS

DIFFERS = 1


def main(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    project, imported = options.load(arguments)
    document = project.document
    for remark in options.remarks(imported):
        print(remark, file=sys.stderr)
    for name, described in SETTINGS.items():
        given = described.option and getattr(arguments, name) is not None
        if given and getattr(document.settings, name) != getattr(plain(document.settings), name):
            raise Refusal(f"--{name} cannot be used: only plain gradient descent is checked.")
    if document.settings.alpha is None:
        raise Refusal("Give the learning rate that your code uses, as in --alpha 0.1.")
    text = _piped() if arguments.thetas == Path("-") else read_thetas(arguments.thetas)
    found = check_descent(document.dataset.sample(), replace(document.settings, descent=text))
    facts = {"step": found.step, "cause": found.cause, "message": found.message}
    print(json.dumps(facts) if arguments.json else found)
    return DIFFERS if found.cause else 0


def _piped() -> str:
    try:
        return thetas_in(sys.stdin.buffer)
    except Refusal as refusal:
        raise Refusal(f"Cannot read the pipe: {refusal}") from refusal


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for(
        "check", "Find the first wrong step of your own gradient descent, and name the slip.", "gd"
    )
    parser.add_argument(
        "thetas", type=Path, help="θ at each step, as your code printed or saved it; - for a pipe"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser

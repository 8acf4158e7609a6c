"""The keys of a lesson file, and messages that say which of them is wrong."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from explorer.document.document import MAX_RIVALS, Option
from explorer.document.examples import Recipe
from explorer.files.wording import listed, quoted, under
from explorer.model.limits import MAX_COUNT, MAX_MAGNITUDE, MAX_PREDICTORS, Refusal

Table = dict[str, Any]  # in TOML's sense: keys and their values
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Words = Annotated[str, Meta(min_length=1, max_length=2000)]
Number = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Whole = Annotated[int, Meta(ge=0, le=2_000_000_000)]
Playback = Literal["playing", "paused", "finished"]
MAX_ANSWERS = 6

_PLAIN_WORDS = {
    "Object contains unknown field": "there is no key",
    "Object missing required field": "it needs the key",
    "Invalid enum value": "it cannot be",
    "Expected": "expected",
    " | null": "",
    "`": "",
}
_TYPE_NAMES = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


class Vocabulary(NamedTuple):
    """The names that the window understands. Options and measures map to their types."""

    controls: Collection[str]
    tools: Collection[str]
    views: Collection[str]
    options: Mapping[str, Any]
    measures: Mapping[str, Any]


class _Strict(msgspec.Struct, forbid_unknown_fields=True):
    pass


class ExampleData(_Strict):
    example: str
    count: Annotated[int, Meta(ge=4)] = Recipe.count
    noise: Annotated[float, Meta(ge=0, le=100)] = Recipe.noise
    seed: Annotated[int, Meta(ge=0)] = Recipe.seed


class InlineData(_Strict):
    points: Annotated[dict[Name, Any], Meta(min_length=1)]
    axes: Annotated[list[Name], Meta(min_length=1, max_length=MAX_PREDICTORS)]
    one_unit: bool = False
    counts: dict[Name, list[Annotated[int, Meta(ge=1, le=MAX_COUNT)]]] | None = None


class ProjectData(_Strict):
    project: str


class FileData(_Strict):
    file: str
    x1: str | None = None
    x2: str | None = None
    label: str | None = None
    further: list[str] = msgspec.field(default_factory=list, name="with")
    categorical: list[str] = []
    count: str | None = None
    trials: str | None = None


class Snapshot(_Strict):
    """What the window saves of a set-up beyond the keys that people type. `theta` is its start."""

    options: dict[str, Option] = {}
    theta: list[list[float]] | None = None
    selected: list[Annotated[int, Meta(ge=0, le=2**52)]] = []


class Setup(_Strict, kw_only=True):
    """None stands for a key that is left out, and so is inherited."""

    data: str | None = None
    settings: Table | None = None
    rivals: Annotated[list[Table], Meta(max_length=MAX_RIVALS)] | None = None
    weights: list[Number | list[Number]] | None = None
    run: Playback | None = None
    playhead: Whole | None = None
    view: str | None = None
    large: Literal["canvas", "details", "cost"] | None = None
    fill: bool | None = None
    side: Literal["usual", "hidden", "settings", "views"] | None = None
    options: Table | None = None
    tool: str | None = None
    probe: list[Number] | None = None
    bounds: tuple[Number, Number, Number, Number] | None = None
    hide: list[str] | None = None
    show: list[str] | None = None


class Answer(_Strict):
    text: Words
    reply: Words = ""
    right: bool = False


class StepEntry(Setup, kw_only=True):
    text: Words
    formula: Annotated[str, Meta(max_length=400)] = ""
    ask: Words = ""
    answer: Annotated[list[Answer], Meta(min_length=2, max_length=MAX_ANSWERS)] | None = None
    number: Number | None = None
    tolerance: Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)] = 0.0
    sentence: bool = False
    reveal: Setup | None = None
    goal: Annotated[Table, Meta(min_length=1)] | None = None
    done: Words = ""
    snapshot: Snapshot | None = None


class Heading(msgspec.Struct):
    title: Name
    part: Name = ""


class LessonFile(Heading, forbid_unknown_fields=True, kw_only=True):
    data: Annotated[dict[str, Table], Meta(min_length=1)]
    step: Annotated[list[StepEntry], Meta(min_length=1, max_length=50)]
    setup: Setup = msgspec.field(default_factory=Setup)
    next: str | None = None


def checked(value: object, kind: Any) -> Any:
    """The value as that type, or a refusal in a teacher's words, with entries counted from 1."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `")
        if cause.startswith("Expected"):
            cause = re.sub(r"\w+", lambda word: _TYPE_NAMES.get(word[0], word[0]), cause)
        else:
            cause = re.sub(r"[`'](.*)[`']", lambda name: quoted(name[1]), cause)
        for theirs, ours in _PLAIN_WORDS.items():
            cause = cause.replace(theirs, ours)
        path = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path)
        keys = path.partition("$")[2].strip("`. ").replace(".", ": ")
        cause = cause.replace(" | ", " or ").removesuffix(".")
        raise Refusal(f"{keys}: {cause}." if keys else f"{cause}.") from error


def known(name: str, names: Collection[str]) -> str:
    if name not in names:
        raise Refusal(f"there is no {quoted(name)}. Choose from {listed(list(names), most=40)}.")
    return name


def checked_table(table: Table, kinds: Mapping[str, Any]) -> Table:
    """A table whose keys are all known, each with a value of its own type."""
    result = {}
    for key, value in table.items():
        kind = kinds[known(key, kinds)]
        with under(key):
            result[key] = checked(value, kind)
    return result

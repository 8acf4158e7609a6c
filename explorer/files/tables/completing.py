"""Guesses for the roles that a user has not named, and questions where a guess may be wrong."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.document.table import Roles, Table
from explorer.files.tables import tallies
from explorer.files.tables.doubt import Doubt, typed
from explorer.files.tables.guessing import Profile, guess_features, guess_label, profiles_of
from explorer.files.wording import listed, quoted
from explorer.model.limits import Refusal

NONE = -1  # the choice "none"


class Completion:
    """Fills in the roles that are None, and asks where a guess could be a misreading."""

    def __init__(
        self,
        table: Table,
        first: int | None,
        second: int | None,
        more: Sequence[int],
        labels: tuple[int, ...],
        count: int | None,
        trials: int | None,
    ) -> None:
        self._table, self._profiles = table, profiles_of(table)
        self._axes, self._more, self._labels = (first, second), more, labels
        self._count, self._trials = count, trials

    def roles(self) -> Roles:
        table, profiles = self._table, self._profiles
        count, trials, labels = self._count, self._trials, self._labels
        taken = {*self._axes, *self._more, *labels, count, trials} - {None, NONE}
        if count is None and trials in (None, NONE) and not table.verbatim:
            count = tallies.count_column(table, profiles, taken)
        if not labels:
            tallied = (count, trials)
            labels = self._guess_labels([p for p in profiles if p.column not in tallied], taken)

        first, second = self._axes
        taken = {first, second, *labels[-1:]} - {None, NONE}
        spare = [p for p in profiles if p.column not in (*self._more, *labels[:-1], count, trials)]
        if table.verbatim:
            guessed = [p.column for p in spare if p.column not in taken and p is not profiles[-1]]
        else:
            guessed = guess_features(spare, taken)
        first = guessed.pop(0) if first is None and guessed else first
        second = guessed[0] if second is None and guessed else second
        features = [k for k in (first, second) if k is not None and k != NONE]
        features += [k for k in dict.fromkeys(self._more) if k not in features]
        if first is None and not self._more:
            raise Refusal(
                table.reading.doubt or f"No column of numbers is left for x₁. {inventory(table)}"
            )
        count, trials = (None if k == NONE else k for k in (count, trials))
        return Roles(tuple(features), labels[-1], count, trials, labels if labels[1:] else ())

    def check(self, roles: Roles) -> None:
        if self._table.reading.doubt:
            return  # which `to_dataset` raises
        if not self._labels and self._table.label is None and roles.cut is None:
            self._check_label(roles)
        for k in roles.features:
            if k not in (*self._axes, *self._more, *roles.categorical, *roles.logged):
                self._check_feature(roles, self._profiles[k])

    def _guess_labels(self, free: list[Profile], taken: set[int | None]) -> tuple[int, ...]:
        table = self._table
        if table.label is not None and table.label not in taken:
            return (table.label,)
        label = guess_label(free, taken)
        if label is None:
            raise Refusal(f"No column is left to be the label. {inventory(table)}")
        group = tallies.class_columns(table, self._profiles, label)
        return group if group and taken.isdisjoint(group) else (label,)

    def _check_label(self, roles: Roles) -> None:
        table, profiles, label = self._table, self._profiles, self._profiles[roles.label]
        name = quoted(table.names[roles.label])
        if roles.class_columns:
            others = [p for p in profiles if p.column not in roles.class_columns]
            if rivals := [p.column for p in others if p.distinct == 2 and not p.is_id]:
                names = [table.names[k] for k in roles.class_columns]
                rival = table.names[rivals[-1]]
                raise Doubt(
                    f"Are {listed([quoted(n) for n in names], 4)} the classes, or is "
                    f"{quoted(rival)} the label?",
                    f"Say --label {typed(','.join(names))} or --label {typed(rival)}.",
                    {
                        "One column for each class": roles,
                        f"{rival} is the label": self._again(labels=(rivals[-1],)),
                    },
                )
        elif self._trials is None and roles.count is None:
            as_classes = {f"{table.names[roles.label]} holds classes": roles}
            pair = tallies.successes_and_trials(table, profiles, roles.label)
            if pair and len(profiles) > 2 and not {*self._axes, *self._more} & {*pair}:
                some, every = (table.names[k] for k in pair)
                raise Doubt(
                    f"Does {quoted(some)} count the successes among {quoted(every)} trials?",
                    f"If so, say --label {typed(some)} --trials {typed(every)}. "
                    "If not, name the column of classes with --label.",
                    {"Successes of trials": self._again(pair[:1], trials=pair[1]), **as_classes},
                )
            counts = [p.column for p in profiles if tallies.holds_counts(p) and not p.counts_rows]
            scattered = label.distinct > max(3, len(label.values) / 2) and not label.is_named_label
            if scattered and label.column in counts and len(counts) > 1 and len(profiles) > 2:
                both = tuple(counts[-2:])
                names = [table.names[k] for k in both]
                raise Doubt(
                    f"Column {name} looks continuous, as counts do. "
                    f"Do {listed([quoted(n) for n in names])} count the points of two classes?",
                    f"If so, say --label {typed(','.join(names))}. For successes of trials, use "
                    "--label and --trials. Otherwise name the column of classes with --label.",
                    {"One column for each class": self._again(both), **as_classes},
                )

    def _check_feature(self, roles: Roles, profile: Profile) -> None:
        table, k = self._table, profile.column
        name = table.names[k]
        others = tuple(each for each in roles.features if each != k)
        if not others:
            return
        as_feature = {f"{name} is a predictor": roles}
        uncounted = self._count is None and roles.count is None and roles.trials is None
        if uncounted and tallies.possible_count(table, self._profiles, k):
            raise Doubt(
                f"Does column {quoted(name)} say how many points each row stands for?",
                f"If so, say --count {typed(name)}. If not, say --count none.",
                {f"{name} is a count": replace(roles, features=others, count=k), **as_feature},
            )
        numbers = table.columns[k].numbers
        shuffled = profile.may_be_index and np.ptp(numbers) == len(np.unique(numbers)) - 1
        if shuffled or (profile.may_be_serial and k == 0 and not profile.title):
            raise Doubt(
                f"Column {quoted(name)} looks like an identifier. Is it a predictor?",
                "Name the predictors with --x1 and --x2, which may be none.",
                {"Leave it out": replace(roles, features=others), **as_feature},
            )

    def _again(self, labels: tuple[int, ...], trials: int | None = None) -> Roles:
        return Completion(self._table, *self._axes, self._more, labels, self._count, trials).roles()


def inventory(table: Table) -> str:
    columns = [f"{number} {quoted(name)}" for number, name in enumerate(table.names, 1)]
    return f"The columns are {listed(columns, most=60)}."

"""Guesses for the roles that a user has not named, and questions where a guess may be wrong."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.document.table import Roles, Table
from explorer.files.tables import tallies
from explorer.files.tables.doubt import Doubt, typed
from explorer.files.tables.guessing import Profile, guess_features, guess_label, profiles_of
from explorer.files.tables.margins import total_column
from explorer.files.wording import listed, quoted
from explorer.model.classes import natural_key
from explorer.model.limits import Refusal

NONE = -1  # the choice "none"
_COLUMN_EACH, _NOT = "One column for each class", "No"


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
            parts = labels if trials in (None, NONE) else (*labels, trials)
            sums = tallies.derived(table, profiles, parts) if parts[1:] else []
            grouped = bool(parts[1:]) or count not in (None, NONE)
            guessed = guess_features([p for p in spare if p.column not in sums], taken, grouped)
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
        guessed = not self._labels and self._table.label is None and roles.cut is None
        if guessed and roles.class_columns:
            self._check_class_columns(roles)
        single = roles.count is None and roles.trials is None
        tallied = guessed and single and self._trials is None and len(self._profiles) > 2
        if tallied:
            self._check_pivot(roles)
            self._check_trials(roles)
        if single and self._count is None:
            self._check_count(roles)
        if tallied:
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

    def _check_class_columns(self, roles: Roles) -> None:
        """They may as well be the indicators of a predictor, if something else can be the label."""
        others = [p for p in self._profiles if p.column not in roles.class_columns]
        if rivals := [p.column for p in others if p.distinct == 2 and not p.is_id]:
            names = [self._table.names[k] for k in roles.class_columns]
            rival = self._table.names[rivals[-1]]
            raise Doubt(
                f"Are {listed([quoted(name) for name in names], 4)} the classes, "
                f"or is {quoted(rival)} the label?",
                f"Say --label {typed(','.join(names))} or --label {typed(rival)}.",
                {_COLUMN_EACH: roles, f"{rival} is the label": self._again((rivals[-1],))},
            )

    def _check_pivot(self, roles: Roles) -> None:
        table, profiles = self._table, self._profiles
        counts = tallies.count_columns(table, profiles)
        label = profiles[roles.label]
        likely = label.repeats and (label.is_named_label or roles.label in counts)
        if counts and not likely and {*self._axes, *self._more}.isdisjoint(counts):
            total = total_column(table, counts)
            self._ask_of_counts(roles, [k for k in counts if k != total])

    def _check_trials(self, roles: Roles) -> None:
        pair = tallies.successes_and_trials(self._table, self._profiles, roles.label)
        if pair and {*self._axes, *self._more}.isdisjoint(pair):
            self._ask_of_counts(roles, pair)

    def _check_label(self, roles: Roles) -> None:
        """A label with nearly as many values as rows holds no classes."""
        label, taken = self._profiles[roles.label], (*self._axes, *self._more)
        counting = [p for p in self._profiles if tallies.holds_counts(p) and not p.counts_rows]
        both = [p.column for p in counting if p.column not in taken][-2:]
        scattered = label.distinct > max(3, len(label.values) / 2) and not label.is_named_label
        if scattered and any(p is label for p in counting) and len(both) == 2:
            self._ask_of_counts(roles, both)

    def _ask_of_counts(self, roles: Roles, counts: Sequence[int]) -> None:
        """The numbers cannot tell trials from a second class, so every reading is offered."""
        names, options, answers = self._table.names, [], {}
        trials = tallies.bounded_pair(self._table, self._profiles, counts)
        if trials:
            some, every = (names[k] for k in trials)
            answers["Successes of trials"] = self._again(trials[:1], trials=trials[1])
            options.append(
                f"For successes among {quoted(every)} trials, "
                f"say --label {typed(some)} --trials {typed(every)}."
            )
        groups = {_COLUMN_EACH: counts}
        if len(counts) > 2:  # the first may be a predictor with whole values
            groups["Only the last two are classes"] = counts[-2:]
        for answer, group in groups.items():
            # In the order that the same names would have as labels, so that yes is positive.
            classes = sorted(group, key=lambda k: natural_key(names[k]))
            if answer == _COLUMN_EACH or not trials:
                answers[answer] = self._again(tuple(classes))
                together = typed(",".join(names[k] for k in classes))
                options.append(f"For the counts of {len(classes)} classes, say --label {together}.")
        raise Doubt(
            f"Do {listed([quoted(names[k]) for k in sorted(counts)])} hold counts?",
            " ".join([*options, "Otherwise name the column of classes with --label."]),
            {**answers, _NOT: roles},
        )

    def _check_count(self, roles: Roles) -> None:
        k = tallies.possible_count(self._table, self._profiles, roles)
        if k is None or k in (*self._axes, *self._more, *self._labels) or len(self._profiles) < 3:
            return
        name = self._table.names[k]
        options, answers = f"If so, say --count {typed(name)}.", {}
        shares = [p.column for p in self._profiles if tallies.holds_shares(p)]
        if shares and not self._labels and shares[-1] not in (*self._axes, *self._more):
            share = self._table.names[shares[-1]]
            options += (
                f" If {quoted(share)} is the share of successes among them, "
                f"say --label {typed(share)} --trials {typed(name)}."
            )
            answers[f"{share} is a share of {name}"] = self._again((shares[-1],), trials=k)
        raise Doubt(
            f"Does column {quoted(name)} say how many points each row stands for?",
            f"{options} If not, say --count none.",
            {f"{name} is a count": self._again(self._labels, count=k), **answers, _NOT: roles},
        )

    def _check_feature(self, roles: Roles, profile: Profile) -> None:
        table, k = self._table, profile.column
        name = table.names[k]
        others = tuple(each for each in roles.features if each != k)
        if not others:
            return
        as_feature = {f"{name} is a predictor": roles}
        numbers = table.columns[k].numbers
        shuffled = profile.may_be_index and np.ptp(numbers) == len(np.unique(numbers)) - 1
        surely = (k == 0 and not profile.title) or min(profile.numbers, default=0) >= 1e6
        if shuffled or (profile.may_be_serial and surely):
            raise Doubt(
                f"Column {quoted(name)} looks like an identifier. Is it a predictor?",
                "Name the predictors with --x1 and --x2, which may be none.",
                {"Leave it out": replace(roles, features=others), **as_feature},
            )

    def _again(
        self, labels: tuple[int, ...], count: int | None = None, trials: int | None = None
    ) -> Roles:
        """The guess, if those roles were named too."""
        count = self._count if count is None else count
        return Completion(self._table, *self._axes, self._more, labels, count, trials).roles()


def inventory(table: Table) -> str:
    columns = [f"{number} {quoted(name)}" for number, name in enumerate(table.names, 1)]
    return f"The columns are {listed(columns, most=60)}."

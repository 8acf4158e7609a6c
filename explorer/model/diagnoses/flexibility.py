"""Checks of the model against unseen points: too stiff, or too flexible."""

from dataclasses import replace

from explorer.model.diagnoses.cross_validation import can_try, seen, surely_above, unseen
from explorer.model.diagnoses.diagnosis import Diagnosis, Fix, set_l2
from explorer.model.diagnoses.snapshot import RunSnapshot
from explorer.model.diagnoses.trials import TrialFits, remembered
from explorer.model.limits import MAX_DEGREE
from explorer.model.modes import OneVsRest
from explorer.model.numerals import number, percent
from explorer.model.settings import Settings

_FEWEST_POINTS = 16
_RAISES = (1, 2, 4, 6)
_UNDERFIT_GAIN = 0.03
_UNDERFIT_SHARE = 0.1
_OVERFIT_GAP = 0.15
_POINTS_PER_WEIGHT = 30
_LITTLE_L2 = 0.1
_EARLY_L2 = (1e-5, 1e-4, 1e-3, 1e-2, 0.1)
_L1_CHOICES = (1.0, 0.1, 0.01)
_L2_CHOICES = (0.01, 0.1, 1.0, 10.0, 100.0)


def underfit(snapshot: RunSnapshot) -> Diagnosis | None:
    trials, own = snapshot.trials, snapshot.trials.compared
    if trials.size < _FEWEST_POINTS or not can_try(trials, own):
        return None
    rival = _better_degree(trials, _on_equal_terms(trials, own))
    if rival is None:
        return _too_much_l1(trials) or _too_much_l2(trials)
    while better := _better_degree(trials, rival):
        rival = better
    cure = replace(own, degree=rival.degree, terms_off=())
    l2 = cure.l2
    if (not cure.lambdas and _may_separate(trials, cure)) or not _is_sound(trials, cure):
        l2 = suitable_l2(trials, cure)
    changes: dict[str, object] = {"degree": cure.degree}
    title, subject = f"Raise the degree to {cure.degree}", f"Degree {cure.degree}"
    if own.terms_off:
        changes["terms_off"] = ()
        if cure.degree == own.degree:
            title, subject = "Use every term", "Using every term"
    if l2 != own.l2:
        changes["l2"] = l2
        title = f"{'All terms' if cure.degree == own.degree else subject}, λ = {number(l2)}"
    now, then = (unseen(trials, s).costs.mean() for s in (_on_equal_terms(trials, own), rival))
    return Diagnosis(
        f"{subject} does better on unseen points: cost {then:.2f} against {now:.2f}.",
        "This is underfitting: the boundary cannot bend enough to follow the classes. More "
        "terms let it bend. In trial fits that each left some points out, they also did better "
        "on those unseen points, so the shape is real and not noise.",
        Fix(title, changes),
    )


def overfit(snapshot: RunSnapshot) -> Diagnosis | None:
    trials, own = snapshot.trials, snapshot.trials.compared
    if not _overfits(trials, own) or (cure := _overfit_cure(trials)) is None:
        return None
    if (shown := _overfit_so_far(snapshot, cure)) is None:
        return None
    trained, held_out = seen(trials, shown).costs.mean(), unseen(trials, shown).costs.mean()
    fix = set_l2(cure.l2)
    if cure.degree != own.degree:
        title = f"Degree {cure.degree}, λ = {number(cure.l2)}"
        fix = Fix(title, {"degree": cure.degree, "l2": cure.l2})
    return Diagnosis(
        f"It fits noise: a trial fit costs {trained:.2f}, but {held_out:.2f} on unseen points.",
        "This is overfitting: with many weights and few points, the boundary bends round single "
        "points. The figures come from fits that were finished, with some points left out as "
        "unseen. A penalty λ on large weights, or a lower degree, keeps it smooth.",
        fix,
    )


@remembered
def suitable_l2(trials: TrialFits, settings: Settings) -> float:
    """A little λ, or the nearest to that with which the model neither overfits nor underfits."""
    settings = replace(settings, balanced=False)
    choices = (_LITTLE_L2, 1.0, 0.01, 10.0, 1e-4, 1e-6, 1e-9)
    return next((l2 for l2 in choices if _is_sound(trials, replace(settings, l2=l2))), _LITTLE_L2)


def _on_equal_terms(trials: TrialFits, settings: Settings, l2: float = _LITTLE_L2) -> Settings:
    """Degrees are compared on equal terms: scaled, with a little λ for the sample."""
    return replace(
        settings, scaling=True, l1=0.0, l2=l2 * trials.original.objective.m / trials.size
    )


@remembered
def _better_degree(trials: TrialFits, base: Settings) -> Settings | None:
    """The simplest model with more terms that clearly beats `base` on unseen points."""
    raises = (0, *_RAISES) if base.terms_off else _RAISES
    for degree in sorted({min(base.degree + rise, MAX_DEGREE) for rise in raises}):
        rival = replace(base, degree=degree, terms_off=())
        if rival != base and can_try(trials, rival) and _beats(trials, rival, base):
            return rival
    return None


def _beats(trials: TrialFits, rival: Settings, base: Settings) -> bool:
    # Extra weights gain about 1/2m each on the training points by luck, and lose as much on
    # others. That settles most comparisons with one fit.
    cost = seen(trials, base).costs.mean()
    luck = (trials.unknowns(rival) - trials.unknowns(base)) / (2 * trials.size)
    needed = max(_UNDERFIT_GAIN, _UNDERFIT_SHARE * cost)
    if cost < needed or cost - seen(trials, rival).costs.mean() < needed + min(luck, cost / 2):
        return False
    theirs = unseen(trials, rival)
    # More terms also share out the penalty, so the base must lose without one as well.
    for model in (base, _on_equal_terms(trials, base, _LITTLE_L2 / 100)):
        ours = unseen(trials, model)
        if not surely_above(ours.costs - theirs.costs, needed):
            return False
    # One-vs-rest's probabilities gain from extra terms even where its boundaries are right.
    fewer_errors = ours.errors.mean() - theirs.errors.mean() > 0.02
    return bool(fewer_errors) or not isinstance(base.classifier, OneVsRest)


def _too_much_l1(trials: TrialFits) -> Diagnosis | None:
    own = trials.compared
    if not (own.l1 and _is_too_stiff(trials, own)):
        return None
    lighter = (replace(own, l1=l1) for l1 in _L1_CHOICES if l1 < own.l1)
    if (cure := next((each for each in lighter if _is_sound(trials, each)), None)) is None:
        return None
    return _too_strong(trials, "λ₁", own.l1, Fix(f"Set λ₁ = {number(cure.l1)}", {"l1": cure.l1}))


def _too_much_l2(trials: TrialFits) -> Diagnosis | None:
    own = trials.compared
    if not _is_too_stiff(trials, own) or (l2 := suitable_l2(trials, own)) >= own.l2:
        return None
    return _too_strong(trials, "λ", own.l2, set_l2(l2))


def _too_strong(trials: TrialFits, symbol: str, value: float, fix: Fix) -> Diagnosis:
    cure = replace(trials.compared, **fix.changes)  # type: ignore[arg-type]
    now, then = (1 - unseen(trials, s).errors.mean() for s in (trials.compared, cure))
    return Diagnosis(
        f"{symbol} = {number(value, 3)} is too strong: {percent(now)} of unseen points right, "
        f"not {percent(then)}.",
        f"{symbol} pulls every weight but the intercept towards 0. Too much of it leaves the "
        "boundary too stiff to follow the classes. Less did better on points that were left out "
        "of training.",
        fix,
    )


def _is_too_stiff(trials: TrialFits, settings: Settings) -> bool:
    """Whether a little λ, on scaled terms, gets clearly more unseen points right."""
    light = _on_equal_terms(trials, settings)
    if not settings.l1 and (not settings.l2 or (settings.scaling and settings.l2 <= light.l2)):
        return False
    if seen(trials, settings).errors.mean() - seen(trials, light).errors.mean() < 0.08:
        return False
    return surely_above(unseen(trials, settings).errors - unseen(trials, light).errors, 0.08)


@remembered
def _overfits(trials: TrialFits, settings: Settings) -> bool:
    # A sample overfits more readily than all the points do, so it is no evidence.
    if not (trials.whole and _FEWEST_POINTS <= trials.size and can_try(trials, settings)):
        return False
    if trials.size > _POINTS_PER_WEIGHT * trials.problem(settings).objective.shape[1]:
        return False
    trained, held_out = seen(trials, settings).costs, unseen(trials, settings).costs
    excess = held_out - trained.mean()
    excess[: trials.size] = held_out[: trials.size] - trained
    return surely_above(excess, _OVERFIT_GAP)


def _overfit_so_far(snapshot: RunSnapshot, cure: Settings) -> Settings | None:
    """A model that overfits, and whose cost the run has already reached.

    A run that is still on its way to an overfit optimum may not overfit yet. Stopping early acts
    like a penalty, so the fit with a small λ stands in for it.
    """
    trials, own = snapshot.trials, snapshot.trials.compared
    if snapshot.arrived:
        return own
    for model in (replace(own, l2=l2) for l2 in _EARLY_L2 if l2 > own.l2):
        reached = snapshot.lowest <= trials.problem(own).objective(trials.optimum(model)[0])[0]
        if reached and _overfits(trials, model) and _cures(trials, cure, model):
            return model
    return None


def _cures(trials: TrialFits, cure: Settings, model: Settings) -> bool:
    gain = unseen(trials, model).costs.mean() - unseen(trials, cure).costs.mean()
    return bool(gain > _OVERFIT_GAP / 2)


@remembered
def _overfit_cure(trials: TrialFits) -> Settings | None:
    """The larger λ, or failing that the lower degree, that does best on unseen points."""
    own = trials.compared
    stiffer = [replace(own, l2=l2) for l2 in _L2_CHOICES if l2 > own.l2]
    lower = [replace(own, degree=d, l2=own.l2 or _LITTLE_L2) for d in range(1, own.degree)]
    for choices in (stiffer, lower):
        for choice in sorted(choices, key=lambda s: unseen(trials, s).costs.mean()):
            if _cures(trials, choice, own) and _is_sound(trials, choice):
                return choice
    return None


def _is_sound(trials: TrialFits, settings: Settings) -> bool:
    if trials.size < _FEWEST_POINTS or not can_try(trials, settings):
        return True
    return not (_overfits(trials, settings) or _is_too_stiff(trials, settings))


def _may_separate(trials: TrialFits, settings: Settings) -> bool:
    """Weights this large, on scaled terms, have no optimum or one that descent cannot reach."""
    theta, cost = trials.optimum(replace(settings, scaling=True, cost="log"))
    return bool(cost < 0.01 or abs(theta).max() > 15)

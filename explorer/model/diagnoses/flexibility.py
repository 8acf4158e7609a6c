"""Checks of the model against unseen points: too stiff, or too flexible."""

from dataclasses import replace

from explorer.model.diagnoses.cross_validation import Difference, can_try, seen, unseen
from explorer.model.diagnoses.diagnosis import Diagnosis, Fix, set_l2
from explorer.model.diagnoses.evidence import Evidence
from explorer.model.diagnoses.study import Study, remembered
from explorer.model.limits import MAX_DEGREE
from explorer.model.modes import OneVsRest
from explorer.model.numerals import number, percent
from explorer.model.settings import Settings

_FEWEST_POINTS = 16
_SURE = 3.0
"""Standard errors by which a difference must exceed 0."""
_RAISES = (1, 2, 4, 6)
_UNDERFIT_GAIN = 0.03
_UNDERFIT_SHARE = 0.1
_OVERFIT_GAP = 0.15
_POINTS_PER_WEIGHT = 30
_LITTLE_L2 = 0.1
_EARLY_L2 = (1e-5, 1e-4, 1e-3, 1e-2, 0.1)
_L2_CHOICES = (0.01, 0.1, 1.0, 10.0, 100.0)


def underfit(evidence: Evidence) -> Diagnosis | None:
    study, own = evidence.study, evidence.study.settings
    if study.size < _FEWEST_POINTS or not can_try(study, own):
        return None
    rival = _better_degree(study, _on_trial(study, own))
    if rival is None:
        return _smothered(study)
    while better := _better_degree(study, rival):
        rival = better
    cure = replace(own, degree=rival.degree, terms_off=())
    l2 = cure.l2
    if (not l2 and _may_separate(study, cure)) or not _is_sound(study, cure):
        l2 = suitable_l2(study, cure)
    changes: dict[str, object] = {"degree": cure.degree}
    title, subject = f"Raise the degree to {cure.degree}", f"Degree {cure.degree}"
    if own.terms_off:
        changes["terms_off"] = ()
        if cure.degree == own.degree:
            title, subject = "Use every term", "Using every term"
    if l2 != own.l2:
        changes["l2"] = l2
        title = f"{'All terms' if cure.degree == own.degree else subject}, λ = {number(l2)}"
    now, then = (unseen(study, s).costs.mean() for s in (_on_trial(study, own), rival))
    return Diagnosis(
        "underfit",
        f"{subject} does better on unseen points: cost {then:.2f} against {now:.2f}.",
        "This is underfitting: the boundary cannot bend enough to follow the classes. More "
        "terms let it bend. In trial fits that each left some points out, they also did better "
        "on those unseen points, so the shape is real and not noise.",
        Fix(title, changes),
    )


def overfit(evidence: Evidence) -> Diagnosis | None:
    study, own = evidence.study, evidence.study.settings
    if not _overfits(study, own) or (cure := _tamed(study)) is None:
        return None
    if (shown := _overfit_so_far(evidence, cure)) is None:
        return None
    trained, held_out = seen(study, shown).costs.mean(), unseen(study, shown).costs.mean()
    fix = set_l2(cure.l2)
    if cure.degree != own.degree:
        title = f"Degree {cure.degree}, λ = {number(cure.l2)}"
        fix = Fix(title, {"degree": cure.degree, "l2": cure.l2})
    return Diagnosis(
        "overfit",
        f"The model fits noise: cost {trained:.2f} in training, {held_out:.2f} on unseen points.",
        "This is overfitting: with many weights and few points, the boundary bends round single "
        "points. The figures come from fits that were finished, with some points left out as "
        "unseen. A penalty λ on large weights, or a lower degree, keeps it smooth.",
        fix,
    )


@remembered
def suitable_l2(study: Study, settings: Settings) -> float:
    """A little λ, or the nearest to that with which the model neither overfits nor is smothered."""
    choices = (_LITTLE_L2, 1.0, 0.01, 10.0, 1e-4, 1e-6, 1e-9)
    return next((l2 for l2 in choices if _is_sound(study, replace(settings, l2=l2))), _LITTLE_L2)


def _on_trial(study: Study, settings: Settings, l2: float = _LITTLE_L2) -> Settings:
    """Degrees are compared on equal terms: scaled, with a little λ for the study's points."""
    return replace(settings, scaling=True, l2=l2 * study.original.objective.m / study.size)


@remembered
def _better_degree(study: Study, base: Settings) -> Settings | None:
    """The simplest model with more terms that clearly beats `base` on unseen points."""
    raises = (0, *_RAISES) if base.terms_off else _RAISES
    for degree in sorted({min(base.degree + rise, MAX_DEGREE) for rise in raises}):
        rival = replace(base, degree=degree, terms_off=())
        if rival != base and can_try(study, rival) and _beats(study, rival, base):
            return rival
    return None


def _beats(study: Study, rival: Settings, base: Settings) -> bool:
    # Extra weights gain about 1/2m each on the training points by luck, and lose as much on
    # others. That settles most comparisons with one fit.
    cost = seen(study, base).costs.mean()
    luck = (study.unknowns(rival) - study.unknowns(base)) / (2 * study.size)
    needed = max(_UNDERFIT_GAIN, _UNDERFIT_SHARE * cost)
    if cost < needed or cost - seen(study, rival).costs.mean() < needed + min(luck, cost / 2):
        return False
    theirs = unseen(study, rival)
    # More terms also share out the penalty, so the base must lose without one as well.
    for model in (base, _on_trial(study, base, _LITTLE_L2 / 100)):
        ours = unseen(study, model)
        lead = Difference.of(ours.costs - theirs.costs)
        if lead.size < needed or lead.sureness < _SURE:
            return False
    # One-vs-rest's probabilities gain from extra terms even where its boundaries are right.
    return not isinstance(base.classifier, OneVsRest) or bool(
        ours.errors.mean() - theirs.errors.mean() > 0.02
    )


def _smothered(study: Study) -> Diagnosis | None:
    own = study.settings
    if not _is_smothered(study, own) or (l2 := suitable_l2(study, own)) >= own.l2:
        return None
    now, then = (1 - unseen(study, s).errors.mean() for s in (own, replace(own, l2=l2)))
    return Diagnosis(
        "underfit",
        f"λ = {number(own.l2, 3)} is too strong: {percent(now)} of unseen points right, "
        f"not {percent(then)}.",
        "λ pulls every weight but the intercept towards 0. Too much of it leaves the boundary "
        "too stiff to follow the classes. Less did better on points that were left out of "
        "training.",
        set_l2(l2),
    )


def _is_smothered(study: Study, settings: Settings) -> bool:
    """Whether a little λ, on scaled terms, gets clearly more unseen points right."""
    light = _on_trial(study, settings)
    if not settings.l2 or (settings.scaling and settings.l2 <= light.l2):
        return False
    if seen(study, settings).errors.mean() - seen(study, light).errors.mean() < 0.08:
        return False
    lead = Difference.of(unseen(study, settings).errors - unseen(study, light).errors)
    return lead.size > 0.08 and lead.sureness > _SURE


@remembered
def _overfits(study: Study, settings: Settings) -> bool:
    # A sample overfits more readily than all the points do, so it is no evidence.
    if not (study.whole and _FEWEST_POINTS <= study.size and can_try(study, settings)):
        return False
    if study.size > _POINTS_PER_WEIGHT * study.problem(settings).objective.shape[1]:
        return False
    trained, held_out = seen(study, settings).costs, unseen(study, settings).costs
    excess = held_out - trained.mean()
    excess[: study.size] = held_out[: study.size] - trained
    lead = Difference.of(excess)
    return lead.size > _OVERFIT_GAP and lead.sureness > _SURE


def _overfit_so_far(evidence: Evidence, cure: Settings) -> Settings | None:
    """A model that overfits, and whose cost the run has already reached.

    A run that is still on its way to an overfit optimum may not overfit yet. Stopping early acts
    like a penalty, so the fit with a small λ stands in for it.
    """
    study, own = evidence.study, evidence.study.settings
    if evidence.arrived:
        return own
    for model in (replace(own, l2=l2) for l2 in _EARLY_L2 if l2 > own.l2):
        reached = evidence.lowest <= study.problem(own).objective(study.optimum(model)[0])[0]
        if reached and _overfits(study, model) and _tames(study, cure, model):
            return model
    return None


def _tames(study: Study, cure: Settings, model: Settings) -> bool:
    gain = unseen(study, model).costs.mean() - unseen(study, cure).costs.mean()
    return bool(gain > _OVERFIT_GAP / 2)


@remembered
def _tamed(study: Study) -> Settings | None:
    """The larger λ, or failing that the lower degree, that does best on unseen points."""
    own = study.settings
    stiffer = [replace(own, l2=l2) for l2 in _L2_CHOICES if l2 > own.l2]
    lower = [replace(own, degree=d, l2=own.l2 or _LITTLE_L2) for d in range(1, own.degree)]
    for choices in (stiffer, lower):
        for choice in sorted(choices, key=lambda s: unseen(study, s).costs.mean()):
            if _tames(study, choice, own) and _is_sound(study, choice):
                return choice
    return None


def _is_sound(study: Study, settings: Settings) -> bool:
    if study.size < _FEWEST_POINTS or not can_try(study, settings):
        return True
    return not (_overfits(study, settings) or _is_smothered(study, settings))


def _may_separate(study: Study, settings: Settings) -> bool:
    """Weights this large, on scaled terms, have no optimum or one that descent cannot reach."""
    theta, cost = study.optimum(replace(settings, scaling=True, cost="log"))
    return bool(cost < 0.01 or abs(theta).max() > 15)

"""Settings that were chosen, but that the other settings leave with nothing to do."""

from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import SETTINGS, Settings


def idle_settings(settings: Settings) -> dict[str, str]:
    """Each one's name, with the reason."""
    optimiser, reasons = settings.optimiser, {}
    for name in sorted(settings.idle):
        if getattr(settings, name) != SETTINGS[name].default:
            users = [key for key in OPTIMISERS if name not in Settings(optimizer=key).idle]
            reasons[name] = f"{optimiser.title} has none. These optimizers do: {', '.join(users)}."
    if not settings.classifier.two_sided:
        for name in ("positive", "threshold"):
            if getattr(settings, name) != SETTINGS[name].default:
                reasons[name] = "it is for binary mode."
    random = settings.start == "guess" or settings.held_out or settings.batch_size
    if settings.seed and not random:
        reasons["seed"] = "nothing in this fit is random."
    return reasons

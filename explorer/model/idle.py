"""Settings that were chosen, but that the other settings leave with nothing to do."""

from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import SETTINGS, Settings


def idle_settings(settings: Settings) -> dict[str, str]:
    """Each one's name, with the reason."""
    optimiser, reasons = OPTIMISERS[settings.optimizer], {}
    if settings.alpha is not None and not optimiser.uses_alpha:
        reasons["alpha"] = f"{optimiser.title} has no learning rate α. Use the optimizer gd."
    if not settings.classifier.two_sided:
        for name in ("positive", "threshold"):
            if getattr(settings, name) != SETTINGS[name].default:
                reasons[name] = "it is for binary mode."
    if settings.seed and not (settings.start == "guess" or settings.held_out):
        reasons["seed"] = "nothing in this fit is random."
    return reasons

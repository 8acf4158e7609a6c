"""A race between the user's own descent and the right one."""

from collections.abc import Callable
from functools import partial

from explorer.document.document import Document
from explorer.training.scheduler import Scheduler
from explorer.training.trainer import Trainer


def own_trainers(
    document: Document, wake: Callable[[], None], scheduler: Scheduler
) -> list[Trainer]:
    from explorer.model.checking.playing import Descents  # not needed for the first paint

    both = Descents(document.dataset.sample(), document.settings)
    return [Trainer(partial(both.recording, index), wake, scheduler) for index in (0, 1)]

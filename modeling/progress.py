"""What training tells its caller as it goes. No torch here."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Step:
    """Batches done, batches in all unless training stops early, and a line for a person."""

    done: int
    total: int
    message: str


# Called after every batch. If it raises, a checkpoint is written and the error passes on.
TrainingProgress = Callable[[Step], None]

"""A saved model's card: what it is, what it learned from, and how well it did. No torch here."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from modeling.errors import ModelUnavailableError

FORMAT = 1
TAGGER, CLASSIFIER = "tagger", "classifier"
CARD_FILE = "card.json"


@dataclass(frozen=True, kw_only=True)
class Card:
    """Plain JSON values throughout. `scores` are fractions, taken on the validation data."""

    format: int = FORMAT
    kind: str
    about: str = ""
    settings: dict[str, Any]
    data: dict[str, Any]
    training: dict[str, Any]
    calibration: dict[str, Any]
    scores: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        """The card as it is saved."""
        return json.dumps(asdict(self), indent=1, allow_nan=False) + "\n"


def starter_folder(kind: str) -> Path:
    """Where the package keeps its starter `tagger` or `classifier`."""
    return Path(__file__).parent / "starters" / kind


def read_card(folder: str | Path, *, kind: str | None = None) -> Card:
    """Read a saved model's card, and check that the model is of this `kind`, if one is given."""
    path = Path(folder) / CARD_FILE
    if not path.is_file():
        problem = f"it has no {CARD_FILE}" if path.parent.is_dir() else "there is no such folder"
        raise ModelUnavailableError(f"{folder} is not a saved Lockhorn model: {problem}.")
    try:
        fields = json.loads(path.read_text(encoding="utf-8-sig"))
        if fields["format"] > FORMAT:
            raise ModelUnavailableError(
                f"The model in {folder} was saved by a newer Lockhorn, in format "
                f"{fields['format']}. Upgrade Lockhorn to use it."
            )
        card = Card(**fields)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailableError(f"{path} is damaged: {error}") from error
    if kind and card.kind != kind:
        raise ModelUnavailableError(f"{folder} holds a {card.kind}, but a {kind} is needed.")
    return card

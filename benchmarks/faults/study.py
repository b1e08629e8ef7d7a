"""An invented study, its people's credentials, and a transformer small enough to train at once."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.test import Client

from annotation.domain import people, studies, tokens
from annotation.domain.importing import pipeline
from annotation.models import Job, Role, Study, User
from corpus.records import Pair

SLUG = "faults"

_PAIRS_PER_PAPER = 6
# Enough for a release and a classifier from the start.
_LABELLED_PAPERS = 40
_WORDS = ("part", "of", "is", "very", "slightly", "clear", "confusing", "paper", ".")


def create(*, pairs: int, models: bool) -> None:
    studies.create_study(
        SLUG,
        training_required=False,
        check_percent=0,
        # No lease runs out, so a pair's third lease is always one too many.
        lease_minutes=1440,
        refit_every=40 if models else 10_000,
    )
    pipeline.ingest(SLUG, _pairs(_LABELLED_PAPERS + pairs // _PAIRS_PER_PAPER))
    if models:
        _save_encoder(Path(str(settings.ENCODER)))
    else:
        Job.objects.filter(kind="refit").delete()


def headers_of(name: str, role: Role, *, pages: bool) -> dict[str, str]:
    """Enrol someone, and return what their browser, or else their script, would send."""
    user = User.objects.create(username=name, is_superuser=role == Role.ADMIN)
    people.enrol(Study.objects.get(), user, [role])
    if not pages:
        token = tokens.create(user, "faults")
        return {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    browser, csrf = Client(), "c" * 32
    browser.force_login(user)
    session = browser.cookies[settings.SESSION_COOKIE_NAME]
    return {
        "Cookie": f"{session.key}={session.value}; {settings.CSRF_COOKIE_NAME}={csrf}",
        "X-CSRFToken": csrf,
        "HX-Request": "true",
        "Content-Type": "application/x-www-form-urlencoded",
    }


def _pairs(papers: int) -> Iterator[Pair]:
    for paper, part in itertools.product(range(papers), range(_PAIRS_PER_PAPER)):
        degree, label = (("very", "c"), ("slightly", "n"))[part % 2]
        yield Pair(
            f"p{paper}",
            f"Paper {paper} is very clear.",
            f"Part {part} of paper {paper} is {degree} confusing.",
            *("clarity", "positive", "negative"),
            label=label if paper < _LABELLED_PAPERS else "",
        )


def _save_encoder(folder: Path) -> None:
    import transformers

    transformers.logging.disable_progress_bar()
    words = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS)
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(words)}).save_pretrained(folder)
    # The unused words make a file of 2.6 MB, which takes long enough to write for a kill to hit.
    config = transformers.BertConfig(
        vocab_size=20_000,
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(folder)

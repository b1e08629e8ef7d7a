"""An invented study in which a little of everything has happened."""

import dataclasses

from annotation.domain import adjudication, labelling
from annotation.domain.answers import Answer
from annotation.domain.queue import leases
from annotation.models import Decision, Label, Review
from corpus import records
from tests.factories import change, ingest, paper, paper_ids, review, row

TEST_PAPER = next(paper_ids("test"))
AWKWARD = ("=SUM(A1) reads well,\r\n“truly” \u2028 so.", "- 'It is\tmuddled' <b>")


def live_in(study, cast):
    """Pairs 0 to 4 of paper p are agreed, decided, excluded, in conflict, and open."""
    third = dataclasses.replace(review(("It is about owls.", "summary")), extra={"mood": ["calm"]})
    own = paper("p", 5)
    ingest(study, dataclasses.replace(own, reviews=(*own.reviews, third), extra={"year": 2031}))
    Review.objects.filter(position=2).update(tag_source=Review.TagSource.MODEL)
    pairs = list(study.pairs.order_by("id"))
    for member, labels in ((cast.ann, "cccn"), (cast.ben, "cnnc")):
        for _ in labels:
            lease = leases.next_lease(member)
            value = labels[pairs.index(lease.pair)]
            answer = Answer(value, "high" if value == "c" else "", f"{member.name} thinks so")
            labelling.submit(member, lease.token, answer)
    adjudication.decide(cast.eve, pairs[1].pk, Answer("n", "", "As ben said."))
    adjudication.decide(cast.eve, pairs[2].pk, Answer(Decision.Outcome.EXCLUDED, "", "Garbled."))
    # Cat changed her mind after seeing the others' labels.
    ingest(study, row("p", 0, label="c", annotator="cat", extra={"blind_label": "n"}))
    ingest(study, paper(TEST_PAPER), row(TEST_PAPER, label="c", severity="low"), gold=True)
    ingest(
        study,
        row("007", hypothesis=AWKWARD[0], premise=AWKWARD[1], label="n", extra={"batch": "=1"}),
        row("007", 1, extra={"batch": "", "provenance": "a web crawl"}),
        row("007", 2, label="con"),
        row("007", 3, label="n", annotator="dee", extra={"device": "phone"}),
        records.Paper("bare", (records.Review("Not tagged yet."),)),
    )
    gold = study.pairs.get(gold=True)
    Label.objects.create(
        study=study, pair=gold, member=cast.ann, value="n", source="check", counted=False
    )
    voided = Label.objects.create(study=study, pair=gold, member=cast.ben, value="n")
    change(voided, voided=True, source="queue")
    return pairs

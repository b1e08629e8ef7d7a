import re

from annotation.domain.queue import leases
from tests.factories import add_papers, change, ingest, label_next, paper, row


def test_an_annotators_pages_hold_no_prediction_and_nobody_elses_label(study, cast, client_of):
    add_papers(study, pairs=2)
    study.pairs.update(probability=0.8765)
    for _ in range(2):
        label_next(cast.ben, "c", "high", "A telltale basis")
    lease = label_next(cast.ann, "n")
    client = client_of(cast.ann)

    for path in ("label/", "history/", f"history/{lease.token}/", "inbox/"):
        page = client.get(f"/studies/trial/{path}").text
        assert "Part " in page or path == "inbox/"
        assert not re.search(r"telltale|\bben\b|0\.87|87\.|88%|conflict", page), path


def test_a_hidden_check_gives_the_same_pages_as_an_ordinary_pair(study, cast, client_of):
    ingest(study, paper("p"))
    lease = leases.next_lease(cast.ann)
    client = client_of(cast.ann)

    def pages():
        text = client.get("/studies/trial/label/").text
        text += client.post(
            f"/studies/trial/label/{lease.token}/", {"value": "n"}, follow=True
        ).text
        text += client.get(f"/studies/trial/history/{lease.token}/").text
        client.post(f"/studies/trial/label/{lease.token}/undo/")
        return re.sub(r'csrfmiddlewaretoken" value="\w+"|\d+:\d\d', "", text)

    pages()
    ordinary = pages()
    ingest(study, row("p", label="c", extra={"explanation": "The answer."}), gold=True)
    change(lease, strategy="check")

    assert pages() == ordinary
    assert cast.ann.labels.last().source == "check"

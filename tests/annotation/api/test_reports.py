from annotation.domain import jobs
from annotation.models import Job
from modeling.report import ADVICE
from tests.reports import CLEAR, MUDDLED, file_of, reviewed


def test_reviews_in_and_a_marked_report_out(cast, api_of, work):
    api = api_of(cast.editor)
    reviews = [{"text": f"  {CLEAR}", "score": 8}, {"text": MUDDLED, "score": 3}]

    [sent] = api("POST", "reports/", {"papers": [{"reviews": reviews}]}, status=202)["papers"]
    address = f"reports/{sent['id']}/"
    assert api("GET", address)["state"] == "waiting"
    work()

    report = api("GET", address)
    [finding] = report["findings"]
    assert (report["state"], report["score_spread"], report["advice"]) == ("done", 5, ADVICE)
    assert finding["contradictions"][0]["first"]["start"] == 2
    assert MUDDLED in finding["note"]
    api("PATCH", f"reports/findings/{finding['id']}/", {"verdict": "confirmed"})
    assert api("GET", "reports/?status=confirmed")["count"] == 1
    assert MUDDLED.encode() in api("GET", "reports/download/?format=csv")
    api("DELETE", address, status=204)
    api("GET", address, status=404)


def test_an_admin_uploads_assigns_consents_and_opts_in(study, cast, api_of, work):
    api, editor = api_of(cast.admin), f"reports/editors/{cast.editor.pk}/"
    body = {"venue": "Tides", "files": [file_of(*map(reviewed, "abc"))]}

    made = api("POST", "reports/uploads/", body, status=202, format="multipart")
    assert made["busy"]
    work()
    done = api("GET", f"reports/uploads/{made['id']}/")
    assert (done["state"], done["busy"], done["papers"]) == ("read", False, 3)

    api("PUT", f"{editor}venues/{made['venue']}/", {"papers": ["a", "b"]})
    assert api("PATCH", editor, {"conflicts": ["a"]}) == {"limited": True, "conflicts": ["a"]}
    assert [r["paper_id"] for r in api_of(cast.editor)("GET", "reports/")["results"]] == ["b"]

    assert api("PUT", "reports/consent/", {"given": True}) == {"given": True}
    job = api("POST", f"reports/venues/{made['venue']}/opt-in/", status=202)
    work()
    assert (Job.objects.get(pk=job["id"]).queue, study.papers.count()) == (jobs.SLOW, 3)
    assert api("GET", "reports/venues/")["results"][0]["opted_in_at"]

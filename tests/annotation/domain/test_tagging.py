import io

import pytest
from django.core.management import call_command

from annotation.domain import jobs, key_words, tagging, working
from annotation.domain.errors import RuleError
from annotation.models import Job, Review
from corpus import records
from corpus.writing import write_papers
from tests.factories import change, ingest

PRAISE = "The paper is very well written and easy to follow. It proposes a parser."
FAULT = "The paper is poorly written and very hard to follow."


def untagged(key):
    return records.Paper(key, (records.Review(PRAISE), records.Review(FAULT)))


def tag(study, run=working.Run):
    job = study.jobs.get(kind="tag", state=Job.State.QUEUED)
    change(job, state=Job.State.RUNNING)
    message = tagging.tag_reviews(run(job))
    change(job, state=Job.State.DONE)
    return message


def test_ingest_says_that_reviews_wait_and_queues_their_tagging(study, tmp_path):
    path, said = tmp_path / "papers.jsonl", io.StringIO()
    path.write_text("".join(write_papers([untagged("p")])))

    call_command("ingest", study.name, path, stdout=io.StringIO(), stderr=said)

    assert said.getvalue() == (
        "Waiting for the worker's tagger: 2 reviews. They give pairs once they are tagged. "
        "No worker is running; `lockhorn serve` starts one.\n"
    )
    assert tagging.latest_job(study).state == "queued"


@pytest.mark.model
def test_reviews_are_split_tagged_and_paired_and_the_learner_is_refitted(study, cast):
    ingest(study, untagged("p"))
    study.jobs.filter(kind="refit").delete()

    assert tag(study) == "Tagged 2 reviews, giving 1 pair."

    first, pair = Review.objects.get(position=0), study.pairs.get()
    assert (first.sentences, first.tag_source) == ([[0, 50], [51, 72]], "model")
    assert (pair.aspect, pair.first.text, pair.second.text) == ("clarity", PRAISE[:50], FAULT)
    words = key_words.behind(records.Tag(*first.tags[0]), first.extra)
    assert {PRAISE[start:end] for start, end in words} & {"well", "written", "easy", "follow"}
    assert study.jobs.filter(kind="refit").count() == 1
    with pytest.raises(RuleError, match="Every review of this study is tagged"):
        tagging.tag_now(cast.admin)


@pytest.mark.model
def test_tags_that_came_while_the_model_was_reading_are_kept(study):
    ingest(study, untagged("p"))

    class Overtaken(working.Run):
        def write(self):
            Review.objects.filter(position=0).update(tags=[], tag_source="expert")
            return super().write()

    assert tag(study, Overtaken) == "Tagged 1 review, giving 0 pairs."
    assert Review.objects.values_list("tags", "tag_source").get(position=0) == ([], "expert")


@pytest.mark.model
def test_a_long_run_makes_way_for_other_jobs_and_then_goes_on(study):
    ingest(study, *(untagged(f"p{n}") for n in range(13)))
    other = jobs.request(study, "preview")

    assert tag(study) == "Tagged 24 reviews, giving 12 pairs. The rest follow after other work."
    assert [job.kind for job in working.ready(jobs.SLOW)] == ["preview", "tag"]

    other.delete()
    assert tag(study) == "Tagged 2 reviews, giving 1 pair."

import random
import shutil
import statistics
from dataclasses import asdict

import pytest

from corpus.pairing import comment_key
from corpus.reading import read_pairs, read_papers
from corpus.records import Review
from corpus.writing import write_pairs, write_papers
from modeling.cards import read_card, starter_folder
from modeling.contradiction.classifier import load_classifier
from modeling.starters._comments import Comments
from modeling.starters._grades import graded_pairs, read_grades
from modeling.starters._recipe import Recipe
from modeling.tagging.tagger import load_tagger
from tests.modeling.models import invented
from tests.modeling.models.invented import pair, swapped
from tests.shared import SHARED, needs_shared

ICLR = SHARED / "data" / "iclr2018"


@pytest.mark.parametrize(
    ("kind", "settings"), [("tagger", Recipe.tag_student), ("classifier", Recipe.pair_student)]
)
def test_a_starter_is_small_and_is_the_recipes(kind, settings):
    card = read_card(starter_folder(kind), kind=kind)
    assert card.settings == asdict(settings)
    assert "model-labelled" in card.about
    assert sum(path.stat().st_size for path in starter_folder(kind).iterdir()) < 10_000_000


@pytest.mark.model
def test_the_starter_tagger_tags_an_invented_review():
    text = (
        "This paper proposes a new optimiser for training speech models.\n\n"
        "Strengths:\n- The paper is well written and easy to follow.\n\n"
        "Weaknesses:\n- The novelty is limited.\n- There is no comparison with recent baselines.\n"
    )
    [sentences] = load_tagger().predict([Review(text)])
    assert [[tag.name for tag in sentence.tags] for sentence in sentences] == [
        ["summary"],
        ["clarity_positive"],
        ["originality_negative"],
        ["meaningful_comparison_negative"],
    ]
    key_words = [text[start:end] for start, end in sentences[2].key_words["originality"]]
    assert "novelty" in key_words
    assert not {"The", "is"} & set(key_words)


@pytest.mark.model
def test_the_starter_classifier_tells_a_verdict_from_a_detail():
    praise = "The paper is very well written and easy to follow."
    verdict = "The paper is poorly written and very hard to follow."
    pairs = [
        pair(praise, verdict),
        pair(praise, "The font in Figure 3 is a little small."),
        pair("The model is trained on two datasets.", verdict),
        pair(praise, "Equation 4 uses a symbol that is defined later. " * 30 + verdict),
    ]
    classifier = load_classifier()
    verdicts = classifier.predict(pairs)
    assert [verdict.label for verdict in verdicts] == ["c", "n", "n", "c"]
    assert verdicts[0].severity == "high"
    assert classifier.predict([swapped(row) for row in pairs]) == verdicts


def test_the_recipe_builds_both_starters_from_teachers_that_it_keeps(base, tmp_path):
    class Tiny(Recipe):
        tag_teacher = tag_student = invented.tagger_settings(base, epochs=1, adapter_rank=2)
        pair_teacher = pair_student = invented.classifier_settings(base, epochs=1, adapter_rank=2)

    for split in "train", "dev":
        (tmp_path / f"papers-{split}.jsonl").write_text("".join(write_papers(invented.papers(6))))
    for name in "pairs-train", "pairs-dev", "votes-train", "extra-pairs-train":
        (tmp_path / f"{name}.csv").write_text("".join(write_pairs(invented.pairs(), format="csv")))
    sizes = {"graded": 16, "varied_sentences": 7, "varied_pairs": 5, "mistagged_pairs": 3}
    recipe = Tiny(data=tmp_path, work=tmp_path / "work", **sizes)

    assert recipe.tagger(tmp_path / "tagger").data["taught_sentences"] == 6 * 5 + 7
    assert recipe.classifier(tmp_path / "classifier").data["taught_pairs"] == 5 + 3
    shutil.rmtree(tmp_path / "work" / "classifier-teacher-0")
    assert recipe.teach_pairs(0).shape == (8, 3)
    assert not (tmp_path / "work" / "classifier-teacher-0").exists()


def test_varied_texts_are_seeded_and_new():
    comments = Comments(invented.papers())

    def draw(seed):
        chance = random.Random(seed)
        return [(comments.varied_sentence(chance), comments.varied_pair(chance)) for _ in range(50)]

    assert draw(1) == draw(1) != draw(2)
    assert {sentence.text for sentence, _ in draw(1)} - {s.text for s in comments.sentences}
    assert all(row.s1 != row.s2 for _, row in draw(1))


@needs_shared
def test_the_grades_are_of_the_training_comments_and_of_no_others():
    papers = list(read_papers([ICLR / "papers-train.jsonl"]))
    grades = read_grades()
    assert set(grades) == {
        (tag.name, comment_key(review.text[tag.start : tag.end])[:8])
        for paper in papers
        for review in paper.reviews
        for tag in review.tags
        if tag.sentiment
    }
    labelled = list(read_pairs([ICLR / "pairs-train.csv"]))
    rows = graded_pairs(Comments(papers), labelled, count=1000, seed=0)
    assert sum(row.targets[0] == 0 for row in rows) == 100

    def lower_grade(row):
        sides = (row.pair.s1, row.pair.hypothesis), (row.pair.s2, row.pair.premise)
        return min(grades[f"{row.pair.aspect}_{s}", comment_key(text)[:8]] for s, text in sides)

    means = [
        statistics.fmean(row.targets[0] for row in rows[:900] if lower_grade(row) == grade)
        for grade in range(4)
    ]
    assert means == sorted(means)
    assert means[0] < 497 / 2578 < means[-1]

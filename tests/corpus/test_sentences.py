import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.sentences import headings, split_sentences

WRAPPED = [
    "The authors count moss in large graphs by a method which they\ncall Walking.",
    "It is much faster than the older method proposed by\nFern and Lichen, which needs "
    "the whole graph to be held in the\nmemory.",
]


def split(text):
    return [text[start:end] for start, end in split_sentences(text)]


def under(text):
    return list(headings(text, split_sentences(text)))


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is new.", "Is it right?", "I think so!"],
        ["Fern et al. (2031) did this, e.g. in Fig. 2 and Eq. 3.", "Cite it."],
        ["It follows Fern et al.", "However, it is 3.5 times slower w.r.t. Moss."],
        ["J. Fern uses torch.Tensor vs. lists, etc. in Sec. 4.", "Why?"],
        ["Let $x = a. B$ and call `f. G` here.", "Then \\(y. Z\\) holds."],
        ['They say "it works."', "It does not (why? see below) at all."],
        ["It is n't new , i.e .it follows Fern et al. , 2031 .", "The rest is fine ."],
        ["the proof is neat .", "the prose is not ."],
        ["It costs $5 a run.", "That is $4 too much."],
        WRAPPED,
    ],
)
def test_prose_is_cut_only_where_a_sentence_ends(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "bullet", ["- ", "* ", "+", "• ", "1. ", "(a) ", "2) ", "[-] ", "**W1:** ", "\\item ", "> "]
)
def test_each_list_item_is_a_sentence_without_its_bullet(bullet):
    assert split(f"{bullet}Few baselines\n{bullet}no code") == ["Few baselines", "no code"]


def test_a_lost_space_and_a_lost_line_end_still_part_sentences():
    assert split("It is old.The rest is fine . Cons : * Too slow * No code .") == [
        "It is old.",
        "The rest is fine .",
        "Too slow",
        "No code .",
    ]


@pytest.mark.parametrize(
    "layout",
    ["{}:\n", "## {}\n", "**{}**\n\n", "- {}: ", "{}\n----------\n", "[{}]\n", "\\section{{{}}}\n"],
)
def test_a_sentence_stands_under_the_last_heading(layout):
    text = f"Hello.\n\n{layout.format('Strengths')}It is new.\n\n{layout.format('Weaknesses')}Slow."
    assert split(text) == ["Hello.", "It is new.", "Slow."]
    assert under(text) == ["", "Strengths", "Weaknesses"]


def test_a_heading_inside_a_field_of_weaknesses_does_not_end_it():
    text = "Weaknesses\n----------\n### Novelty\nIt is old.\n\nQuestions\n---------\nWhy?"
    assert under(text) == ["Weaknesses", "Questions"]
    assert under("Cons:\nIt is old.\n\nClarity: It is clear.") == ["Cons", "Clarity"]


def test_a_given_sentence_that_includes_its_heading_stands_under_it():
    assert headings("Pros: new.\n- Cons: slow.", [(0, 10), (11, 24)]) == ("Pros", "Cons")


PIECES = [*" \n\r.?$`*-#=:()[]\u2028", "Pros", "Word", "word", "1.", "et al.", "---", "\\section{}"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_sentences_are_ordered_trimmed_and_inside_the_text(text):
    spans = split_sentences(text)
    offsets = [0, *itertools.chain(*spans), len(text)]
    assert offsets == sorted(offsets)
    assert all(sentence and sentence == sentence.strip() for sentence in split(text))
    assert len(headings(text, spans)) == len(spans)

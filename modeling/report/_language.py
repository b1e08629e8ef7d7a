"""Whether a review can be read at all: the models know only English."""

import re

from corpus.layout import blocks
from modeling.report._wording import EMPTY, NOT_ENGLISH, READ


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = _words("""
    about and are be but by can could for from good have how is it its more not of on paper
    results should some that the their there these they this to very was well what which why with
    would
""")
# Common in French, German, Spanish, Portuguese, Italian, Dutch, Polish, Turkish, Swedish or
# Indonesian, and not in English reviews.
_FOREIGN = _words("""
    aber auch az bien bir bu che con dan das dei del della den der des det die du een ein eine el
    en es est está het il ist jest la las le les los mais muito muy não nicht nie niet non och
    para pas pero por que sehr się sind son sono sont très uma un una und une ve yang är è é
""")
_NOTHING = ("", "na", "none", "tbd")
_LAST_LATIN = "\u024f"
# English prose has one of those words in every four. Even bare lists have one in thirty.
_MOST_WORDS_WITHOUT_ENGLISH = 30


def status_of(text: str) -> str:
    """A short or doubtful text is read: leaving a review out needs evidence."""
    # A form's headings are in English, whatever was written under them.
    prose = " ".join(text[b.start : b.end] for b in blocks(text) if not b.is_underlined)
    words = _WORD.findall(prose.lower())
    if "".join(words) in _NOTHING:
        return EMPTY
    english = sum(word in _ENGLISH for word in words)
    letters = "".join(words)
    # One Chinese character says as much as several letters, so a third of them is most of a text.
    is_other_script = 3 * sum(letter > _LAST_LATIN for letter in letters) > len(letters)
    is_other_words = sum(word in _FOREIGN for word in words) > max(english, 1)
    lacks_english = len(words) > _MOST_WORDS_WITHOUT_ENGLISH * (english + 1)
    return NOT_ENGLISH if is_other_script or is_other_words or lacks_english else READ

"""A review's sentences, and the heading that each stands under.

Reviews are lists, Markdown, LaTeX and hard-wrapped mail as often as they are prose, so the text
is first cut into blocks by its layout, and each block is then cut at its full stops.
"""

import bisect
import re
from collections.abc import Iterable, Iterator

from corpus.layout import blocks
from corpus.records import Span


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Mathematics and code, in which no sentence ends. The bounds keep an unclosed one cheap.
_VERBATIM = re.compile(
    r"\$\$[^$]{1,600}\$\$|\$(?=\S)[^$]{1,200}(?<=\S)\$(?!\d)"
    r"|(?<!`)`[^`]{1,200}`(?!`)"
    r"|\\\([^\n]{1,200}?\\\)|\\\[[^\n]{1,400}?\\\]"
)
_STOP = re.compile(r"""(?<![.?!])[.?!]++(?:["'\u201d\u2019)\]*_]|\ (?:''|\)))*+|[\u3002\uff1f]""")
_PRAISE = re.compile(r"(?i)\b(?:strengths?|strong points?|pros|reasons to accept)\b")
_CRITICISM = re.compile(r"(?i)\b(?:weakness(?:es)?|weak points?|cons|reasons to reject)\b")
_TWO_LETTERS = re.compile(r"[^\W\d_][\W\d_]*+[^\W\d_]")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"\s*+(\S{1,30})")
_NEVER_LAST = _words("""
    e.g eg i.e ie cf c.f vs v.s viz w.r.t wrt a.k.a aka s.t et dr prof mr mrs esp incl approx
    w.l.o.g
""")
_BEFORE_NUMBER = _words("""
    fig figs eq eqs eqn eqns equ sec secs sect tab tbl thm alg algo app appx def prop lem cor ch
    chap ref refs no nos p pp pg vol l ln par para ex exp suppl supp
""")
_SOMETIMES_LAST = _words("""
    al etc resp ca conf proc int intl trans natl acad sci adv inf syst mach res stat comput vis
    univ dept inc jr st avg std dev max min
""")
_OPENERS = _words("""
    a additionally also although an and are as at but can could did do does even finally first
    for furthermore given hence here how however i if in is it its maybe moreover my on one or
    otherwise overall perhaps please second since so some that the their then there therefore
    these they this those thus to we what when where which while why with without would you
""")


def split_sentences(text: str) -> tuple[Span, ...]:
    """The spans of a review's sentences, without headings, bullets and the space around them."""
    return tuple(
        span
        for block in blocks(text)
        if not block.is_heading
        for span in _sentences(text, block.start, block.end)
    )


def headings(text: str, sentences: Iterable[Span]) -> tuple[str, ...]:
    """The heading, such as `Strengths`, that each sentence stands under, or an empty string."""
    starts, names, field = [], [""], ""
    for block in blocks(text):
        if block.is_heading:
            name = " ".join(text[block.start : block.end].split())
            field = name if block.is_underlined else field
            # In a form's field for weaknesses, a heading such as "Novelty" is still a weakness.
            is_within = _takes_side(field) and not _takes_side(name)
            starts.append(block.start)
            names.append(field if is_within else name)
    # A given sentence may begin with its heading, so look a little way into it.
    return tuple(
        names[bisect.bisect_right(starts, min(start + 4, end - 1))] for start, end in sentences
    )


def _takes_side(heading: str) -> bool:
    return bool(_PRAISE.search(heading)) != bool(_CRITICISM.search(heading))


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    block = _VERBATIM.sub(lambda match: "X" * len(match[0]), text[start:end])
    cuts = [0]
    for stop in _STOP.finditer(block):
        if _ends_sentence(block, stop, cuts[-1]):
            cuts.append(stop.end())
    for first, last in zip(cuts, [*cuts[1:], len(block)], strict=True):
        piece = text[start + first : start + last]
        if _TWO_LETTERS.search(piece):
            lead = len(piece) - len(piece.lstrip())
            yield start + first + lead, start + first + len(piece.rstrip())


def _ends_sentence(block: str, stop: re.Match[str], sentence_start: int) -> bool:
    following = _NEXT_WORD.match(block, stop.end())
    if following is None or stop[0] in "\u3002\uff1f":
        return True
    before = block[max(sentence_start, stop.start() - 40) : stop.start()]
    last = _LAST_WORD.search(before.rstrip())
    word, after = last[0] if last else "", following[1]
    if following.start(1) == stop.end():
        # "the end.The next" lost its space, unlike "3.5" and "torch.Tensor".
        return len(word) > 1 and word.lower() not in _NEVER_LAST and _opens(after)
    if after[0] in ",;:)]=" or _in_aside(before, block[stop.end() : stop.end() + 60], stop[0]):
        return False
    if after[0].islower() and stop[0] not in (".", "?"):
        return False
    return not stop[0].startswith(".") or _is_full_stop(word, after, before)


def _is_full_stop(word: str, after: str, before: str) -> bool:
    lowered = word.lower()
    if lowered in _NEVER_LAST or after.rstrip(".") == "al":
        return False
    if lowered in _BEFORE_NUMBER:
        return _opens(after) and len(after.rstrip(".,")) > 1
    is_initial = len(word) == 1 and word.isupper()
    is_dotted = "." in word and word.replace(".", "").isalpha() and word[-2:-1] == "."
    if lowered in _SOMETIMES_LAST or is_initial or is_dotted:
        return _opens(after) or (lowered == "etc" and after[0].isupper())
    is_item_number = word.isdigit() and before.rstrip().removesuffix(word).rstrip()[-1:] in ":;,"
    return not (is_item_number and len(word) <= 2)


def _opens(word: str) -> bool:
    """Whether this is a capitalised word that usually begins a sentence."""
    return word[0].isupper() and word.rstrip(",").lower() in _OPENERS


def _in_aside(before: str, after: str, stop: str) -> bool:
    """Whether a stop lies within a short pair of brackets."""
    is_open = before.rfind("(") > before.rfind(")") and ")" not in stop
    return is_open and ")" in after.partition("(")[0]

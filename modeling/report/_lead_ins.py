"""Lines that only announce what follows. A report quotes what follows instead."""

import re

_SUBJECT = r"(?:writing|style|presentation|organi[sz]ation|experiments|results|related work)"
_LEAD_IN = re.compile(
    rf"(?i){_SUBJECT}(?: (?:and|&|/) {_SUBJECT})*:?"
    r"|(?:(?:I (?:also )?have|\w+ are) )?(?:\w+ ){0,3}"
    r"(?:minor|things|points|comments|questions|suggestions|remarks|notes|typos)\b"
    r"(?! (?:are|remain)\b)[^,]*:"
)


def is_lead_in(sentence: str) -> bool:
    """Whether it is like "Some minor points on clarity:", and unlike "The proof is unclear:"."""
    return bool(_LEAD_IN.fullmatch(" ".join(sentence.strip("*_ ").split())))

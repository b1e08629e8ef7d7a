"""Train, validation and test splits by paper, since comments recur across a paper's pairs."""

import hashlib

TRAIN, VALIDATION, TEST = SPLITS = ("train", "validation", "test")


def split_of(paper_id: str) -> str:
    """Place a paper by a hash of its id, 80/10/10, the same in every study and release."""
    bucket = int.from_bytes(hashlib.sha256(paper_id.encode()).digest()[:8], "big") % 10
    return {8: VALIDATION, 9: TEST}.get(bucket, TRAIN)

"""Rebuild the fast learner's starter: python -m modeling.active PAIRS.csv..."""

import argparse
import sys
from pathlib import Path

from corpus.errors import InputError
from corpus.reading import read_pairs
from modeling.active import Pool, fit, load_features
from modeling.active._features import STARTERS
from modeling.errors import ModelError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m modeling.active", description=__doc__)
    parser.add_argument("pairs", nargs="+", type=Path, help="files of pairs with final labels")
    parser.add_argument("--encoder", help="a Hugging Face name or folder, if not the default")
    arguments = parser.parse_args()

    pairs = [pair for pair in read_pairs(arguments.pairs) if pair.label in ("c", "n")]
    if not pairs:
        parser.error("no pair is labelled c or n")
    features = load_features(arguments.encoder)
    pool = Pool.of_pairs(pairs, features.encode)
    learner = fit(pool, range(len(pairs)), [pair.label == "c" for pair in pairs])
    # Starting afresh from it makes what it learnt part of the start, which a prior is mixed with.
    learner = fit(pool, [], [], start=learner)
    path = STARTERS / f"{features.key}.safetensors"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(learner.to_bytes())
    print(path)


if __name__ == "__main__":
    try:
        main()
    except (InputError, ModelError) as error:
        sys.exit(str(error))

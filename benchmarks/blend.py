"""The starter classifier's `fast_share` and `fast_lead`, by cross-validation over papers.

    python -m benchmarks.blend ../shared/data/iclr2018/pairs-dev.csv

The weights stay as they are. Each fifth of the papers is scored with the calibration and the
threshold of the other four, and the figures are the means of several such splits.
"""

import argparse
import itertools
from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score, f1_score, log_loss
from sklearn.model_selection import GroupKFold

from corpus.reading import read_pairs
from modeling.contradiction._blend import Blend
from modeling.contradiction._labels import decided
from modeling.contradiction._reading import read_logits
from modeling.contradiction.classifier import load_classifier
from modeling.neural.calibration import calibrate, saved_calibration

_SHARES, _LEADS, _SPLITS = (0, 0.2, 0.3, 0.4, 0.5), (0, 1, 2, 3), 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", help="labelled pairs that the starter did not learn")
    pairs = decided(read_pairs(parser.parse_args().pairs))
    truth, papers = np.array([p.label == "c" for p in pairs]), [p.paper_id for p in pairs]
    starter = load_classifier()
    logits = read_logits(starter._network, pairs, starter._settings)
    alone = saved_calibration(starter.card, "network")
    print("| Share | Lead | Log loss | Average precision | Macro F1 |\n|---|---|---|---|---|")
    for share, lead in itertools.product(_SHARES, _LEADS):
        if share or not lead:
            settings = replace(starter._settings, fast_share=share, fast_lead=lead)
            blended = Blend(settings, alone, device="cpu", exact=False).apply(logits, pairs)[:, 0]
            splits = [_held_out(blended, truth, papers, seed) for seed in range(_SPLITS)]
            loss, precision, f1 = np.mean(splits, axis=0)
            print(f"| {share} | {lead or 'any'} | {loss:.4f} | {precision:.1%} | {f1:.1%} |")


def _held_out(logits: np.ndarray, truth: np.ndarray, papers: list[str], seed: int) -> list[float]:
    probabilities, found = np.zeros(len(truth)), np.zeros(len(truth), bool)
    for known, new in GroupKFold(5, shuffle=True, random_state=seed).split(logits, groups=papers):
        calibration = calibrate(logits[known], truth[known], macro=True)
        probabilities[new] = calibration.apply(logits[new])
        found[new] = probabilities[new] >= calibration.threshold
    return [
        log_loss(truth, probabilities),
        average_precision_score(truth, probabilities),
        f1_score(truth, found, average="macro"),
    ]


if __name__ == "__main__":
    main()

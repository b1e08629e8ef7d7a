"""A fitted fast learner: its probabilities, and its saved form."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError
from scipy.special import expit, logit

from modeling.active._design import Design, Scale, design_of, weight_count
from modeling.active._pool import Floats, Pool
from modeling.active._vectors import unpack
from modeling.errors import ModelError

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Learner:
    """Made by `fit` or `from_bytes`.

    It keeps the weights that it started from apart from what the labels changed. Where a pool has
    a prior, `_prior_share` of the starting logit is replaced by the prior's.
    """

    _scale: Scale
    _start: Floats
    _change: Floats
    _prior_share: float

    def probabilities(self, pool: Pool) -> Floats:
        """Each pair's probability of being a contradiction."""
        if not len(pool):
            return np.zeros(0)
        design = self._design(pool)
        start, gap = self._start_and_gap(design, pool.prior)
        return np.asarray(expit(start + self._prior_share * gap + design.logits(self._change)))

    def to_bytes(self) -> bytes:
        """A safetensors file of a few hundred kilobytes, which holds no text."""
        arrays = {
            **vars(self._scale),
            "start": self._start,
            "change": self._change,
            "prior_share": [self._prior_share],
            "format": [FORMAT],
        }
        return safetensors.numpy.save({k: np.asarray(v, np.float32) for k, v in arrays.items()})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            arrays = safetensors.numpy.load(bytes(data))
            if (version := int(arrays["format"][0])) != FORMAT:
                raise ModelError(
                    f"This fast learner was saved in format {version}, "
                    f"and this version of Lockhorn reads format {FORMAT}."
                )
            scale = Scale(*(arrays[field.name] for field in fields(Scale)))
            start, change = (arrays[name].astype(np.float64) for name in ("start", "change"))
            if not len(start) == len(change) == weight_count(scale):
                raise ValueError
            return cls(scale, start, change, float(arrays["prior_share"][0]))
        except (SafetensorError, LookupError, ValueError) as error:
            raise ModelError("This is not a saved fast learner, or it is damaged.") from error

    def _design(self, pool: Pool) -> Design:
        if unpack(pool.vectors).meanings.shape[1] != len(self._scale.centre):
            raise ModelError("This fast learner was fitted on the vectors of another encoder.")
        return design_of(pool, self._scale)

    def _start_and_gap(self, design: Design, prior: Floats) -> tuple[Floats, Floats]:
        start = design.logits(self._start)
        return start, np.nan_to_num(logit(prior.clip(1e-3, 1 - 1e-3)) - start)

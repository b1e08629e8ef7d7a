"""Each statistic as a function of confusion tables, which lie along an array's last two axes."""

import numpy as np

from modeling.agreement._bootstrap import Floats, Statistic

_ONE_LABEL = "Every label is the same, so agreement cannot be told from chance."


def _total(tables: Floats) -> Floats:
    return np.asarray(np.einsum("...ij->...", tables))


def _raw(tables: Floats) -> Floats:
    return np.asarray(np.einsum("...ii->...", tables) / _total(tables))


def _kappa(tables: Floats) -> Floats:
    rows, columns = np.einsum("...ij->...i", tables), np.einsum("...ij->...j", tables)
    chance = np.einsum("...i,...i->...", rows, columns) / _total(tables) ** 2
    return np.asarray((_raw(tables) - chance) / (1 - chance))


def _mean_kappa(tables: Floats) -> Floats:
    kappas = _kappa(tables)
    return np.asarray(np.nansum(kappas, axis=-1) / (~np.isnan(kappas)).sum(axis=-1))


def _alpha(tables: Floats) -> Floats:
    coincidences = tables + tables.swapaxes(-1, -2)
    margins = np.einsum("...ij->...i", coincidences)
    total = margins.sum(axis=-1)
    observed = total - np.einsum("...ii->...", coincidences)
    expected = (total**2 - (margins**2).sum(axis=-1)) / (total - 1)
    return np.asarray(1 - observed / expected)


def agreement_on(label: str, position: int | None) -> Statistic:
    """Of the times that one person gave a label, the share in which the other gave it too."""

    def specific(tables: Floats) -> Floats:
        if position is None:
            return np.full(tables.shape[:-2], np.nan)
        given = tables[..., position, :].sum(axis=-1) + tables[..., position].sum(axis=-1)
        return np.asarray(2 * tables[..., position, position] / given)

    return Statistic(specific, f"Nobody has labelled any of these pairs {label.upper()}.")


RAW = Statistic(_raw, "")
KAPPA = Statistic(_kappa, _ONE_LABEL)
MEAN_KAPPA = Statistic(_mean_kappa, "No two annotators have a kappa: they each used one label.")
ALPHA = Statistic(_alpha, _ONE_LABEL)

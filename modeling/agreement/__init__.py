"""Agreement between annotators, with 95% intervals from a bootstrap over papers.

Only numpy is imported, so that the web process can use this package.
"""

from modeling.agreement._bootstrap import Estimate
from modeling.agreement._two import (
    cohen_kappa,
    confusion_matrix,
    raw_agreement,
    specific_agreement,
)
from modeling.agreement._votes import Votes

__all__ = [
    "Estimate",
    "Votes",
    "cohen_kappa",
    "confusion_matrix",
    "raw_agreement",
    "specific_agreement",
]

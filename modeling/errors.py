"""Why a model could not be loaded, trained or run."""


class ModelError(Exception):
    """A failure whose text is written for the person who asked for the model."""


class TooFewLabelsError(ModelError):
    """There are not enough labels to train on, or to validate with."""


class OneClassError(ModelError):
    """Every label is the same, so there is nothing to tell apart."""


class ModelUnavailableError(ModelError):
    """A model is not on this machine and could not be downloaded, or its files are damaged."""


class CancelledError(ModelError):
    """Raised by a progress callback to stop the work. The last checkpoint stays."""

"""Tables and their constraints. The rules that change them are in annotation.domain."""

from annotation.models import (
    hours,
    identities,
    invitations,
    quality,
    releases,
    reports,
    suggestions,
    tokens,
    training,
    uploads,
)
from annotation.models.audit import AuditEntry
from annotation.models.imports import Import, ImportPart
from annotation.models.jobs import Job, Worker
from annotation.models.labels import Decision, Label, Reveal
from annotation.models.learning import TrainedModel, Vector
from annotation.models.leases import Claim, Lease, Visit
from annotation.models.pairs import Pair, Provenance, Severity, Value
from annotation.models.papers import Bar, Comment, Paper, Review, ReviewPair
from annotation.models.people import Member, Role, User
from annotation.models.studies import Guidelines, Study

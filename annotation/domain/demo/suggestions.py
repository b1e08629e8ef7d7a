"""An open invitation, a flag and a proposed pair for the demo."""

from annotation.domain import invitations
from annotation.models import Pair, Role, Study
from annotation.models.suggestions import Suggestion


def add_to_demo(study: Study) -> None:
    cast = {member.name: member for member in study.members.all()}
    # Its token is thrown away, so it shows in the list and lets nobody in.
    invitations.invite(cast["admin"], [Role.ANNOTATOR], note="An invented newcomer")
    pair = study.pairs.filter(state=Pair.State.OPEN, review_pair__isnull=False).latest("id")
    common = {"study": study, "paper": pair.paper, "comment": pair.first}
    Suggestion.objects.create(
        **common,
        member=cast["annotator-1"],
        kind=Suggestion.Kind.FLAG,
        pair=pair,
        aspect=pair.aspect,
        sentiment=pair.first_sentiment,
        new_aspect=_another(pair.aspect),
        new_sentiment=pair.first_sentiment,
        note="An invented flag, to try confirming or rejecting.",
    )
    Suggestion.objects.create(
        **common,
        member=cast["annotator-2"],
        kind=Suggestion.Kind.PROPOSAL,
        other=pair.second,
        aspect=_another(pair.aspect),
        sentiment=pair.first_sentiment,
        note="An invented proposal: the two may clash on this aspect too.",
    )


def _another(aspect: str) -> str:
    return "substance" if aspect == "soundness" else "soundness"

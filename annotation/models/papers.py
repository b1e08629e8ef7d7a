"""Papers, their reviews and the comments in them."""

from django.db import models

from annotation.models.people import Member
from annotation.models.studies import Study
from corpus.splits import SPLITS


class Paper(models.Model):
    """A submission. One known only from a pairs file has a key and nothing else."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="papers", db_index=False)
    key = models.TextField()
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    url = models.TextField(blank=True)
    venue = models.TextField(blank=True)
    extra = models.JSONField(default=dict)
    split = models.CharField(max_length=10, choices=[(split, split) for split in SPLITS])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_paper_per_key")]

    def __str__(self) -> str:
        return self.title or self.key

    @property
    def link(self) -> str:
        """The paper's address if it is safe to link to, since it comes from an imported file."""
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""


class Review(models.Model):
    """One version of a review. Its text never changes: a revision is a new row in its position."""

    class TagSource(models.TextChoices):
        IMPORTED = "imported"
        MODEL = "model"
        EXPERT = "expert"

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="reviews")
    position = models.PositiveIntegerField()
    current = models.BooleanField(default=True)
    key = models.TextField(blank=True)
    text = models.TextField()
    sentences = models.JSONField(null=True)
    tags = models.JSONField(null=True)  # [[start, end, aspect, sentiment]]; null until tagged
    tag_source = models.CharField(max_length=8, choices=TagSource, blank=True)
    score = models.FloatField(null=True)
    extra = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["paper", "position"],
                condition=models.Q(current=True),
                name="one_current_review",
            )
        ]

    def __str__(self) -> str:
        return f"Review {self.position + 1}"


class ReviewPair(models.Model):
    """Two reviews of a paper, by position. `number` stays the same when reviews are added.

    `automatic` means that both are tagged and give no candidate pair: no contradiction.
    """

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="review_pairs", db_index=False)
    number = models.PositiveIntegerField()
    first = models.PositiveIntegerField()
    second = models.PositiveIntegerField()
    automatic = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["paper", "first", "second"], name="one_review_pair")
        ]

    def __str__(self) -> str:
        return f"Reviews {self.first + 1} and {self.second + 1}"


class Comment(models.Model):
    """What a reviewer said: a span of a review, where the review is known."""

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="comments")
    text = models.TextField()
    review = models.ForeignKey(Review, models.PROTECT, null=True, related_name="comments")
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Comment {self.pk}"


class Bar(models.Model):
    """A conflict of interest: the member sees nothing of the paper."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="bars", db_index=False)
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="bars")
    reason = models.TextField(blank=True)
    set_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "paper"], name="one_bar")]

    def __str__(self) -> str:
        return f"Bar {self.pk}"

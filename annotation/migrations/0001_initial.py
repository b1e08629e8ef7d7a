import uuid
from decimal import Decimal

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("start", models.PositiveIntegerField(default=0)),
                ("end", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("staging", "Staging"),
                            ("published", "Published"),
                            ("done", "Done"),
                        ],
                        default="staging",
                        max_length=9,
                    ),
                ),
                ("gold", models.BooleanField(default=False)),
                ("counts", models.JSONField(default=dict)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("scores", models.JSONField()),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "aspect",
                    models.CharField(
                        choices=[
                            ("motivation", "Motivation"),
                            ("clarity", "Clarity"),
                            ("soundness", "Soundness"),
                            ("substance", "Substance"),
                            ("originality", "Originality"),
                            ("meaningful_comparison", "Meaningful comparison"),
                            ("replicability", "Replicability"),
                        ],
                        max_length=24,
                    ),
                ),
                (
                    "first_sentiment",
                    models.CharField(
                        choices=[("positive", "positive"), ("negative", "negative")], max_length=8
                    ),
                ),
                (
                    "second_sentiment",
                    models.CharField(
                        choices=[("positive", "positive"), ("negative", "negative")], max_length=8
                    ),
                ),
                ("extra", models.JSONField(default=dict)),
                ("key", models.CharField(max_length=32)),
                ("number", models.IntegerField(null=True)),
                ("line_pair", models.TextField(blank=True)),
                ("named", models.BooleanField(default=False)),
                ("withdrawn", models.BooleanField(default=False)),
                ("quota", models.PositiveSmallIntegerField()),
                ("votes", models.PositiveIntegerField(default=0)),
                ("needed", models.PositiveSmallIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("conflict", "Waiting for an expert"),
                            ("settled", "Settled"),
                            ("excluded", "Excluded as undecidable"),
                            ("withdrawn", "Withdrawn, since its tags changed"),
                        ],
                        default="open",
                        max_length=9,
                    ),
                ),
                (
                    "label",
                    models.CharField(
                        blank=True, choices=[("c", "C"), ("n", "N"), ("con", "CON")], max_length=3
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        blank=True,
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")],
                        max_length=6,
                    ),
                ),
                (
                    "provenance",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("agreed", "Agreed"),
                            ("single", "Single"),
                            ("expert", "Expert"),
                            ("gold", "Gold"),
                            ("editor", "Editor"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
                ("gold", models.BooleanField(default=False)),
                ("settled_at", models.DateTimeField(null=True)),
                ("held_out", models.BooleanField()),
                ("priority", models.FloatField()),
                ("useful", models.BooleanField(default=True)),
                ("probability", models.FloatField(null=True)),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.comment",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.comment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("name", models.CharField(max_length=200, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "labels_per_pair",
                    models.IntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                        verbose_name="labels per pair",
                    ),
                ),
                (
                    "lease_minutes",
                    models.IntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="minutes that a pair is held",
                    ),
                ),
                (
                    "random_percent",
                    models.IntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="share of work from the random slice (%)",
                    ),
                ),
                (
                    "strategy",
                    models.CharField(
                        choices=[
                            (
                                "uncertainty",
                                "Uncertainty: the pairs that the model is least sure of",
                            ),
                            ("harvest", "Harvest: the likeliest contradictions"),
                            ("diverse", "Diverse: uncertain pairs that differ from each other"),
                            ("committee", "Committee: where the two models disagree"),
                            ("random", "Random"),
                        ],
                        default="uncertainty",
                        max_length=16,
                    ),
                ),
                (
                    "refit_every",
                    models.IntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="labels between refits",
                    ),
                ),
                (
                    "experts_decide_own",
                    models.BooleanField(
                        default=False, verbose_name="experts may decide pairs that they labelled"
                    ),
                ),
                (
                    "training_required",
                    models.BooleanField(default=True, verbose_name="annotators must pass training"),
                ),
                (
                    "first_round_size",
                    models.IntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="pairs in round one",
                    ),
                ),
                (
                    "second_round_size",
                    models.IntegerField(
                        default=80,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="pairs in round two",
                    ),
                ),
                (
                    "pass_percent_c",
                    models.IntegerField(
                        default=70,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="pass mark on C pairs (%)",
                    ),
                ),
                (
                    "pass_percent_n",
                    models.IntegerField(
                        default=70,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="pass mark on N pairs (%)",
                    ),
                ),
                (
                    "check_percent",
                    models.IntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="share of work that is hidden checks (%)",
                    ),
                ),
                (
                    "daily_minutes",
                    models.IntegerField(
                        default=360,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="daily limit (minutes)",
                    ),
                ),
                ("currency", models.CharField(default="USD", max_length=3)),
                (
                    "hourly_rate",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=12,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("abstract", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("venue", models.TextField(blank=True)),
                ("extra", models.JSONField(default=dict)),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("train", "train"),
                            ("validation", "validation"),
                            ("test", "test"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PasswordReset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fast", "Fast learner"),
                            ("full", "Full classifier"),
                            ("tagger", "Tagger"),
                        ],
                        max_length=6,
                    ),
                ),
                ("set_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("asked_at", models.DateTimeField(auto_now_add=True)),
                ("answer", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                ("answer_read", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ReadDecision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=64)),
                ("frozen", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("stored", models.TextField()),
                ("size", models.BigIntegerField(default=0)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("manifest", models.JSONField(default=dict)),
                ("card", models.TextField(blank=True)),
                ("last_paper", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ReleasedLabel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.CharField(
                        choices=[("c", "C"), ("n", "N"), ("con", "CON")], max_length=3
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        blank=True,
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")],
                        max_length=6,
                    ),
                ),
                (
                    "provenance",
                    models.CharField(
                        choices=[
                            ("agreed", "Agreed"),
                            ("single", "Single"),
                            ("expert", "Expert"),
                            ("gold", "Gold"),
                            ("editor", "Editor"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReportBar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ReportedPaper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("study_key", models.TextField(blank=True)),
                ("arrived", models.JSONField(default=dict)),
                ("waiting", models.BooleanField(db_index=True, default=True)),
                ("failed", models.BooleanField(default=False)),
                ("record", models.JSONField(default=dict)),
                ("earlier", models.JSONField(default=dict)),
                ("outline", models.JSONField(default=dict)),
                ("analysed_at", models.DateTimeField(null=True)),
                ("revised_at", models.DateTimeField(null=True)),
                ("disagreement", models.FloatField(default=0)),
                ("score_spread", models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ReportUpload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("arriving", "Arriving"),
                            ("unread", "Unread"),
                            ("refused", "Refused"),
                            ("read", "Read"),
                        ],
                        default="arriving",
                        max_length=8,
                    ),
                ),
                ("files", models.JSONField(default=list)),
                ("has_files", models.BooleanField(default=True)),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Reveal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("current", models.BooleanField(default=True)),
                ("key", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("sentences", models.JSONField(null=True)),
                ("tags", models.JSONField(null=True)),
                (
                    "tag_source",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("imported", "Imported"),
                            ("model", "Model"),
                            ("expert", "Expert"),
                        ],
                        max_length=8,
                    ),
                ),
                ("score", models.FloatField(null=True)),
                ("extra", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="ReviewPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("first", models.PositiveIntegerField()),
                ("second", models.PositiveIntegerField()),
                ("automatic", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="SetupLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("flag", "Wrong tag"), ("proposal", "Missed pair")], max_length=8
                    ),
                ),
                (
                    "aspect",
                    models.CharField(
                        choices=[
                            ("motivation", "Motivation"),
                            ("clarity", "Clarity"),
                            ("soundness", "Soundness"),
                            ("substance", "Substance"),
                            ("originality", "Originality"),
                            ("meaningful_comparison", "Meaningful comparison"),
                            ("replicability", "Replicability"),
                        ],
                        max_length=24,
                    ),
                ),
                (
                    "sentiment",
                    models.CharField(
                        choices=[("positive", "positive"), ("negative", "negative")], max_length=8
                    ),
                ),
                (
                    "new_aspect",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("motivation", "Motivation"),
                            ("clarity", "Clarity"),
                            ("soundness", "Soundness"),
                            ("substance", "Substance"),
                            ("originality", "Originality"),
                            ("meaningful_comparison", "Meaningful comparison"),
                            ("replicability", "Replicability"),
                        ],
                        max_length=24,
                    ),
                ),
                (
                    "new_sentiment",
                    models.CharField(
                        blank=True,
                        choices=[("positive", "positive"), ("negative", "negative")],
                        max_length=8,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("confirmed", "Confirmed"),
                            ("rejected", "Rejected"),
                        ],
                        default="pending",
                        max_length=9,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("reason", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="TagExclusion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fast", "Fast learner"),
                            ("full", "Full classifier"),
                            ("tagger", "Tagger"),
                        ],
                        max_length=6,
                    ),
                ),
                ("base", models.TextField()),
                ("device", models.TextField()),
                ("strategy", models.CharField(blank=True, max_length=16)),
                ("trained_on", models.PositiveIntegerField()),
                ("scores", models.JSONField(default=dict)),
                ("test_scores", models.JSONField(default=dict)),
                ("in_use", models.BooleanField(default=False)),
                ("has_served", models.BooleanField(default=False)),
                ("verdict", models.TextField(blank=True, default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="TrainingConsent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="TrainingRound",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("pass_percent_c", models.PositiveSmallIntegerField()),
                ("pass_percent_n", models.PositiveSmallIntegerField()),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("files", models.JSONField(default=list)),
                ("files_deleted", models.BooleanField(default=False)),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(default=dict)),
                ("discarded", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("encoder", models.CharField(max_length=300)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Venue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("opted_in_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("ranked", "Ranked"), ("random", "Random"), ("check", "Check")],
                        max_length=6,
                    ),
                ),
                ("whole", models.BooleanField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Voiding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("reason", models.TextField(blank=True)),
                ("label_count", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("undone", models.BooleanField(default=False)),
                ("applied", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("queue", models.CharField(max_length=16)),
                ("seen_at", models.DateTimeField()),
                ("device", models.TextField(blank=True, default="")),
            ],
        ),
        migrations.CreateModel(
            name="WorkSpan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("day", models.DateField()),
                ("day_ends_at", models.DateTimeField()),
                ("hourly_rate", models.DecimalField(decimal_places=2, max_digits=12)),
                ("currency", models.CharField(max_length=3)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_on", models.DateField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.TextField()),
                ("subject", models.TextField()),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="identity",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("paper", models.CharField(max_length=32)),
                ("records", models.TextField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="annotation.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("is_annotator", models.BooleanField(default=False)),
                ("is_expert", models.BooleanField(default=False)),
                ("is_editor", models.BooleanField(default=False)),
                ("is_admin", models.BooleanField(default=False)),
                ("active", models.BooleanField(default=True)),
                ("paused", models.BooleanField(default=False)),
                (
                    "qualification",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("passed", "Passed"),
                            ("waived", "Waived"),
                        ],
                        default="pending",
                        max_length=8,
                    ),
                ),
                ("hourly_rate", models.DecimalField(decimal_places=2, max_digits=12, null=True)),
                ("guidelines_seen", models.PositiveIntegerField(default=0)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LimitedEditor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="report_limit",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=24)),
                ("subject", models.CharField(blank=True, max_length=64)),
                ("arguments", models.JSONField(default=dict)),
                ("queue", models.CharField(max_length=16)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("stage", models.TextField(blank=True)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("note", models.TextField(blank=True)),
                ("roles", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                (
                    "voter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Disagreement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("findings", models.JSONField()),
                (
                    "aspect",
                    models.CharField(
                        choices=[
                            ("motivation", "Motivation"),
                            ("clarity", "Clarity"),
                            ("soundness", "Soundness"),
                            ("substance", "Substance"),
                            ("originality", "Originality"),
                            ("meaningful_comparison", "Meaningful comparison"),
                            ("replicability", "Replicability"),
                        ],
                        max_length=24,
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")],
                        max_length=6,
                    ),
                ),
                ("weight", models.FloatField()),
                ("quoted", models.TextField()),
                (
                    "change",
                    models.CharField(
                        blank=True,
                        choices=[("new", "New"), ("changed", "Changed"), ("gone", "Gone")],
                        max_length=7,
                    ),
                ),
                ("before", models.JSONField(default=dict)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("confirmed", "Confirmed"), ("dismissed", "Dismissed")],
                        max_length=9,
                    ),
                ),
                ("judged", models.JSONField(default=dict)),
                (
                    "stage",
                    models.CharField(
                        blank=True,
                        choices=[("discussed", "Discussed"), ("resolved", "Resolved")],
                        max_length=9,
                    ),
                ),
                (
                    "judged_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bars",
                        to="annotation.member",
                    ),
                ),
                (
                    "set_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Opinion",
            fields=[
                (
                    "pair",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="opinion",
                        serialize=False,
                        to="annotation.pair",
                    ),
                ),
                ("probability", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("answered", "Answered"),
                            ("skipped", "Skipped"),
                            ("released", "Released"),
                        ],
                        default="held",
                        max_length=8,
                    ),
                ),
                ("step", models.PositiveSmallIntegerField(default=1)),
                ("served_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("strategy", models.CharField(max_length=16)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="leases",
                        to="annotation.member",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="leases",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        choices=[("c", "C"), ("n", "N"), ("con", "CON")], max_length=3
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        blank=True,
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")],
                        max_length=6,
                    ),
                ),
                ("basis", models.TextField(blank=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("queue", "Queue"),
                            ("check", "Check"),
                            ("imported", "Imported"),
                            ("gold", "Gold"),
                        ],
                        max_length=8,
                    ),
                ),
                ("extra", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("current", models.BooleanField(default=True)),
                ("blind", models.BooleanField(default=True)),
                ("counted", models.BooleanField(default=True)),
                ("voided", models.BooleanField(default=False)),
                ("seconds", models.FloatField(null=True)),
                ("strategy", models.CharField(blank=True, max_length=16)),
                (
                    "guidelines",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.guidelines",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="annotation.member",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exercise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "expected",
                    models.CharField(
                        choices=[("c", "C"), ("n", "N"), ("con", "CON")], max_length=3
                    ),
                ),
                ("step", models.PositiveSmallIntegerField(default=1)),
                (
                    "value",
                    models.CharField(
                        blank=True, choices=[("c", "C"), ("n", "N"), ("con", "CON")], max_length=3
                    ),
                ),
                ("severity", models.CharField(blank=True, max_length=6)),
                ("basis", models.TextField(blank=True)),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DrawnPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pair",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="drawn",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Doubt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.CharField(
                        choices=[("c", "C"), ("n", "N"), ("con", "CON")], max_length=3
                    ),
                ),
                ("chance", models.FloatField()),
                (
                    "reviewed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="doubts",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        choices=[
                            ("c", "C"),
                            ("n", "N"),
                            ("con", "CON"),
                            ("excluded", "Undecidable"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        blank=True,
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")],
                        max_length=6,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "provenance",
                    models.CharField(
                        choices=[
                            ("agreed", "Agreed"),
                            ("single", "Single"),
                            ("expert", "Expert"),
                            ("gold", "Gold"),
                            ("editor", "Editor"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
                ("current", models.BooleanField(default=True)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="annotation.member",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claim",
                        to="annotation.member",
                    ),
                ),
                (
                    "pair",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claim",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=40)),
                ("detail", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="audit_entries",
                        to="annotation.pair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outlook",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("scores", models.JSONField()),
                ("calibration", models.JSONField()),
                ("remaining", models.JSONField()),
                ("found", models.PositiveIntegerField()),
                ("begun", models.PositiveIntegerField()),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.CheckConstraint(
                condition=models.Q(("labels_per_pair__range", (1, 5))), name="one_to_five_labels"
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pairs",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="members",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="measurement",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="measurements",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="labels",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="jobs",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="invitations",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="study",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="imports",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="guidelines",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="guidelines",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="audit_entries",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="paper",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="papers",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="paper",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pairs",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="comments",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="bar",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bars",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="passwordreset",
            name="made_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="passwordreset",
            name="user",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="pin",
            name="set_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="pin",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pins",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="answered_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="lease",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="questions",
                to="annotation.lease",
            ),
        ),
        migrations.AddField(
            model_name="readdecision",
            name="decision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.decision",
            ),
        ),
        migrations.AddField(
            model_name="readdecision",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="member",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="releases",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="releasedlabel",
            name="pair",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="released",
                to="annotation.pair",
            ),
        ),
        migrations.AddField(
            model_name="releasedlabel",
            name="release",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="labels",
                to="annotation.release",
            ),
        ),
        migrations.AddField(
            model_name="reportbar",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="report_bars",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="reportbar",
            name="set_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="reportedpaper",
            name="added_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="disagreement",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="disagreements",
                to="annotation.reportedpaper",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="annotation.reportedpaper",
            ),
        ),
        migrations.AddField(
            model_name="reportupload",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="reportedpaper",
            name="upload",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="papers",
                to="annotation.reportupload",
            ),
        ),
        migrations.AddField(
            model_name="reveal",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reveals",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="reveal",
            name="pair",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reveals",
                to="annotation.pair",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reviews",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="review",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="comments",
                to="annotation.review",
            ),
        ),
        migrations.AddField(
            model_name="reviewpair",
            name="paper",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="review_pairs",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="review_pair",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pairs",
                to="annotation.reviewpair",
            ),
        ),
        migrations.AddField(
            model_name="sighting",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sightings",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="comment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.comment",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="decided_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="suggestions",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="other",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.comment",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="pair",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="suggestions",
                to="annotation.pair",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="suggestions",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="suggestions",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="tagexclusion",
            name="decision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.decision",
            ),
        ),
        migrations.AddField(
            model_name="tagexclusion",
            name="replaced",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.decision",
            ),
        ),
        migrations.CreateModel(
            name="Weights",
            fields=[
                (
                    "model",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="weights",
                        serialize=False,
                        to="annotation.trainedmodel",
                    ),
                ),
                ("data", models.BinaryField(default=b"")),
                ("folder", models.CharField(blank=True, max_length=32)),
                ("files", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="model",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="trained_models",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="lease",
            name="chosen_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.trainedmodel",
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="chosen_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.trainedmodel",
            ),
        ),
        migrations.AddField(
            model_name="trainingconsent",
            name="given_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="trainingconsent",
            name="study",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="training_consent",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="traininground",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="training_rounds",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="exercise",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="exercises",
                to="annotation.traininground",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="imported",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.import",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="uploads",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="vector",
            name="comment",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="vectors",
                to="annotation.comment",
            ),
        ),
        migrations.AddField(
            model_name="venue",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="venues",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="reportupload",
            name="venue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="uploads",
                to="annotation.venue",
            ),
        ),
        migrations.AddField(
            model_name="reportedpaper",
            name="venue",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="papers",
                to="annotation.venue",
            ),
        ),
        migrations.AddField(
            model_name="visit",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="visits",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="visit",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="visits",
                to="annotation.paper",
            ),
        ),
        migrations.AddField(
            model_name="lease",
            name="visit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="leases",
                to="annotation.visit",
            ),
        ),
        migrations.AddField(
            model_name="voiding",
            name="made_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="voiding",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="voidings",
                to="annotation.member",
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(fields=("name", "queue"), name="one_worker_row"),
        ),
        migrations.AddField(
            model_name="workspan",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="work_spans",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="workspan",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(
                fields=("issuer", "subject"), name="one_account_per_identity"
            ),
        ),
        migrations.AddIndex(
            model_name="importpart",
            index=models.Index(fields=["owner", "paper"], name="parts_by_paper"),
        ),
        migrations.AddIndex(
            model_name="importpart",
            index=models.Index(fields=["owner", "id"], name="parts_in_order"),
        ),
        migrations.AddField(
            model_name="opinion",
            name="model",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.trainedmodel",
            ),
        ),
        migrations.AddConstraint(
            model_name="doubt",
            constraint=models.UniqueConstraint(fields=("pair", "label"), name="one_doubt"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("pair",), name="one_current_decision"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                fields=("study", "user"), name="one_member_per_account"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_member_per_name"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["study", "kind", "-id"], name="jobs_by_study"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state", "queue"], name="jobs_by_state"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["queued", "running"])),
                fields=("study", "kind", "subject", "state"),
                name="one_queued_and_one_running_job",
            ),
        ),
        migrations.AddConstraint(
            model_name="guidelines",
            constraint=models.UniqueConstraint(
                fields=("study", "version"), name="one_text_per_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_paper_per_key"),
        ),
        migrations.AddConstraint(
            model_name="bar",
            constraint=models.UniqueConstraint(fields=("member", "paper"), name="one_bar"),
        ),
        migrations.AddConstraint(
            model_name="pin",
            constraint=models.UniqueConstraint(fields=("study", "kind"), name="one_pin"),
        ),
        migrations.AddConstraint(
            model_name="readdecision",
            constraint=models.UniqueConstraint(
                fields=("member", "decision"), name="one_read_decision"
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                condition=models.Q(("frozen", True)),
                fields=("study", "name"),
                name="one_release_per_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="releasedlabel",
            constraint=models.UniqueConstraint(
                fields=("release", "pair"), name="one_label_per_release"
            ),
        ),
        migrations.AddConstraint(
            model_name="reportbar",
            constraint=models.UniqueConstraint(fields=("member", "key"), name="one_report_bar"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("member", "paper"), name="one_assignment"),
        ),
        migrations.AddConstraint(
            model_name="reveal",
            constraint=models.UniqueConstraint(fields=("pair", "member"), name="one_reveal"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)),
                fields=("paper", "position"),
                name="one_current_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="reviewpair",
            constraint=models.UniqueConstraint(
                fields=("paper", "first", "second"), name="one_review_pair"
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["study", "state"], name="pairs_by_state"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("needed__gt", 0)),
                fields=["study", "held_out", "-priority"],
                name="pairs_in_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("needed__gt", 0), ("votes__gt", 0)),
                fields=["study", "needed", "id"],
                name="pairs_begun",
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("gold", True)), fields=["study", "paper"], name="gold_pairs"
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(
                models.F("paper"),
                models.F("key"),
                django.db.models.functions.comparison.Coalesce("number", -1),
                models.F("line_pair"),
                name="one_pair_per_identity",
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("label__in", ["c", "n"]),
                        ("state", "settled"),
                        models.Q(("provenance", ""), _negated=True),
                    ),
                    models.Q(models.Q(("state", "settled"), _negated=True), ("label", "")),
                    _connector="OR",
                ),
                name="only_settled_pairs_have_a_label",
            ),
        ),
        migrations.AddConstraint(
            model_name="sighting",
            constraint=models.UniqueConstraint(fields=("member", "key"), name="one_sighting"),
        ),
        migrations.AddIndex(
            model_name="suggestion",
            index=models.Index(fields=["study", "state"], name="suggestions_by_state"),
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(
                condition=models.Q(("in_use", True)),
                fields=("study", "kind"),
                name="one_model_in_use",
            ),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["member", "-created_at"], name="labels_by_member"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["study", "-created_at"], name="labels_by_study"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(
                condition=models.Q(("counted", False)), fields=["source"], name="uncounted_labels"
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)),
                fields=("pair", "member"),
                name="one_current_label",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("blind", True)),
                fields=("pair", "member"),
                name="one_blind_label",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.CheckConstraint(
                condition=models.Q(("value__in", ["c", "n", "con"])), name="label_is_known"
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.CheckConstraint(
                condition=models.Q(("severity", ""), ("value", "c"), _connector="OR"),
                name="only_c_has_severity",
            ),
        ),
        migrations.AddConstraint(
            model_name="traininground",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)),
                fields=("member",),
                name="one_round_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="traininground",
            constraint=models.CheckConstraint(
                condition=models.Q(("number__in", [1, 2])), name="two_rounds"
            ),
        ),
        migrations.AddConstraint(
            model_name="exercise",
            constraint=models.UniqueConstraint(
                fields=("round", "pair"), name="one_exercise_per_pair"
            ),
        ),
        migrations.AddConstraint(
            model_name="vector",
            constraint=models.UniqueConstraint(fields=("comment", "encoder"), name="one_vector"),
        ),
        migrations.AddConstraint(
            model_name="venue",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_venue_per_name"),
        ),
        migrations.AddConstraint(
            model_name="reportedpaper",
            constraint=models.UniqueConstraint(fields=("venue", "key"), name="one_reported_paper"),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(fields=["member", "-served_at"], name="leases_by_member"),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                fields=("pair", "member"), name="one_lease_per_pair"
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "held")), fields=("member",), name="one_held_lease"
            ),
        ),
        migrations.AddIndex(
            model_name="workspan",
            index=models.Index(fields=["user", "-day_ends_at", "-end"], name="spans_by_person"),
        ),
        migrations.AddConstraint(
            model_name="workspan",
            constraint=models.CheckConstraint(
                condition=models.Q(("end__gte", models.F("start"))), name="span_runs_on"
            ),
        ),
    ]

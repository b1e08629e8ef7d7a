import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0007_lead"),
    ]

    operations = [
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
                (
                    "added_by",
                    models.ForeignKey(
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
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="disagreements",
                        to="annotation.reportedpaper",
                    ),
                ),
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
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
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
                (
                    "given_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="training_consent",
                        to="annotation.study",
                    ),
                ),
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
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="venues",
                        to="annotation.study",
                    ),
                ),
            ],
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
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="report_bars",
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
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "key"), name="one_report_bar")
                ],
            },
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
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotation.reportedpaper",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "paper"), name="one_assignment")
                ],
            },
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
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sightings",
                        to="annotation.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "key"), name="one_sighting")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="venue",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_venue_per_name"),
        ),
        migrations.AddConstraint(
            model_name="reportedpaper",
            constraint=models.UniqueConstraint(fields=("venue", "key"), name="one_reported_paper"),
        ),
    ]

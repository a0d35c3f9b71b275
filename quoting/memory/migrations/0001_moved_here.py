"""Takes over tables that the app `learning` made, and changes nothing in them."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0001_initial"),
        ("enquiries", "0005_long_history"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Proposal",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("habit", models.TextField()),
                        ("kind", models.CharField(max_length=20)),
                        ("category", models.CharField(max_length=20)),
                        ("card", models.JSONField()),
                        (
                            "verdict",
                            models.CharField(
                                choices=[
                                    ("open", "Open"),
                                    ("accepted", "Accepted"),
                                    ("refused", "Refused"),
                                    ("undone", "Undone"),
                                ],
                                db_index=True,
                                default="open",
                                max_length=10,
                            ),
                        ),
                        ("answered_at", models.DateTimeField(null=True)),
                        ("answered_by", models.CharField(blank=True, max_length=40)),
                        ("config_version", models.PositiveIntegerField(null=True)),
                    ],
                    options={
                        "db_table": "learning_proposal",
                        "ordering": ["pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Publication",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("commit", models.CharField(max_length=64)),
                        ("findings", models.JSONField(default=list)),
                        ("logged_through", models.PositiveBigIntegerField()),
                        ("folder_mark", models.CharField(blank=True, max_length=64)),
                        ("running_on", models.DateField(null=True)),
                        ("mined_on", models.DateField(null=True)),
                        ("told_of_curation", models.BooleanField(default=False)),
                        ("draft", models.JSONField(null=True)),
                    ],
                    options={
                        "db_table": "learning_publication",
                    },
                ),
                migrations.CreateModel(
                    name="PublishedFile",
                    fields=[
                        (
                            "path",
                            models.CharField(max_length=500, primary_key=True, serialize=False),
                        ),
                        ("day", models.DateField(db_index=True, null=True)),
                        ("digest", models.CharField(max_length=64)),
                        ("text", models.TextField()),
                    ],
                    options={
                        "db_table": "learning_publishedfile",
                    },
                ),
                migrations.CreateModel(
                    name="SemanticIndex",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("model", models.CharField(max_length=300)),
                        ("built_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("content", models.TextField()),
                    ],
                    options={
                        "db_table": "learning_semanticindex",
                    },
                ),
                migrations.CreateModel(
                    name="Shown",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("sign_in", models.CharField(db_index=True, max_length=64)),
                        ("habit", models.TextField()),
                        ("kind", models.CharField(max_length=20)),
                    ],
                    options={
                        "db_table": "learning_shown",
                    },
                ),
                migrations.CreateModel(
                    name="JournalEntry",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "at",
                            models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                        ),
                        ("facts", models.JSONField()),
                        (
                            "enquiry",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="enquiries.enquiry",
                            ),
                        ),
                        (
                            "message",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="enquiries.message",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "learning_journalentry",
                    },
                ),
            ]
        )
    ]

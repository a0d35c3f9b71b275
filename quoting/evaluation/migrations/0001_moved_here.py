"""Takes over tables that the app `flows` made, and changes nothing in them."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
        ("enquiries", "0005_long_history"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Evaluation",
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
                        ("due_at", models.DateTimeField(db_index=True, null=True)),
                        ("lease", models.CharField(blank=True, max_length=32)),
                        ("attempts", models.PositiveSmallIntegerField(default=0)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("actor", models.CharField(max_length=40)),
                        ("model", models.CharField(blank=True, max_length=300)),
                        ("config_version", models.PositiveIntegerField()),
                        ("prompt", models.CharField(max_length=32)),
                        ("repeat", models.PositiveSmallIntegerField()),
                        ("total", models.PositiveIntegerField()),
                        ("results", models.JSONField(default=list)),
                        ("problem", models.TextField(blank=True)),
                    ],
                    options={
                        "db_table": "flows_evaluation",
                        "ordering": ["pk"],
                    },
                ),
                migrations.CreateModel(
                    name="StoredCase",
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
                        ("name", models.CharField(max_length=100, unique=True)),
                        ("document", models.JSONField()),
                        (
                            "enquiry",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="enquiries.enquiry",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "flows_storedcase",
                        "ordering": ["pk"],
                    },
                ),
            ]
        )
    ]

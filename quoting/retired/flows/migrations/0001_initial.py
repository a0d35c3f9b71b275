from decimal import Decimal

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("enquiries", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DailySpend",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "cost",
                    models.DecimalField(decimal_places=9, default=Decimal("0"), max_digits=20),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("supplier", models.CharField(db_index=True, max_length=40)),
                ("action", models.CharField(max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("working", "In progress"),
                            ("question", "Needs an answer"),
                            ("preview", "To confirm"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="working",
                        max_length=10,
                    ),
                ),
                ("actor", models.CharField(max_length=40)),
                ("language", models.CharField(max_length=10)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField(default=b"")),
                ("listed_on", models.DateField(null=True)),
                ("written_on", models.DateField(null=True)),
                ("answers", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="WatchedFolder",
            fields=[
                ("supplier", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("seen", models.CharField(blank=True, max_length=400)),
                ("read", models.CharField(blank=True, max_length=400)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("read_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("limits", models.JSONField()),
                ("turns", models.PositiveIntegerField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                (
                    "cost",
                    models.DecimalField(decimal_places=9, default=Decimal("0"), max_digits=20),
                ),
                ("seconds", models.FloatField(default=0)),
                ("notes", models.JSONField(default=dict)),
                (
                    "enquiry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="enquiries.enquiry",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]

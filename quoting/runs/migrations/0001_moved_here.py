"""Takes over tables that the app `flows` made, and changes nothing in them."""

from decimal import Decimal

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
                    name="DailySpend",
                    fields=[
                        ("day", models.DateField(primary_key=True, serialize=False)),
                        (
                            "cost",
                            models.DecimalField(
                                decimal_places=9, default=Decimal("0"), max_digits=20
                            ),
                        ),
                    ],
                    options={
                        "db_table": "flows_dailyspend",
                    },
                ),
                migrations.CreateModel(
                    name="Run",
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
                        ("limits", models.JSONField()),
                        ("turns", models.PositiveIntegerField(default=0)),
                        ("tokens", models.PositiveBigIntegerField(default=0)),
                        (
                            "cost",
                            models.DecimalField(
                                decimal_places=9, default=Decimal("0"), max_digits=20
                            ),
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
                        "db_table": "flows_run",
                        "ordering": ["pk"],
                    },
                ),
            ]
        )
    ]

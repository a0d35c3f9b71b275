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

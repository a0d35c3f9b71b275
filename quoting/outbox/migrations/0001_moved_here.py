"""Takes over tables that the app `flows` made, and changes nothing in them."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
        ("enquiries", "0005_long_history"),
        ("quotes", "0006_require_agreement"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Letter",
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
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("received", "Acknowledgement"),
                                    ("question", "Question"),
                                    ("reply", "Reply"),
                                    ("declined", "Work declined"),
                                    ("quote", "Quote"),
                                    ("reminder", "Reminder"),
                                    ("accepted", "Order confirmation"),
                                    ("reduced", "Lower price"),
                                    ("withdrawn", "Receipt for a withdrawal"),
                                    ("ready", "Repair ready"),
                                    ("notice", "Notice to staff"),
                                ],
                                max_length=20,
                            ),
                        ),
                        ("message_id", models.CharField(max_length=300, unique=True)),
                        ("to", models.EmailField(max_length=254)),
                        ("language", models.CharField(max_length=10)),
                        ("subject", models.TextField()),
                        ("text", models.TextField()),
                        ("is_automatic", models.BooleanField()),
                        ("is_by_ai", models.BooleanField(default=False)),
                        (
                            "created_at",
                            models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                        ),
                        (
                            "delivery",
                            models.CharField(
                                choices=[
                                    ("waiting", "Not sent yet"),
                                    ("sent", "Gone"),
                                    ("held", "Held back"),
                                    ("failed", "Not sent"),
                                    ("uncertain", "Perhaps not sent"),
                                    ("bounced", "Undelivered"),
                                    ("cancelled", "Cancelled"),
                                ],
                                db_index=True,
                                default="waiting",
                                max_length=10,
                            ),
                        ),
                        ("is_in_flight", models.BooleanField(default=False)),
                        ("is_approved", models.BooleanField(default=False)),
                        ("problem", models.TextField(blank=True)),
                        (
                            "attached",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="quotes.quote",
                            ),
                        ),
                        (
                            "enquiry",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="letters",
                                to="enquiries.enquiry",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "flows_letter",
                        "ordering": ["pk"],
                    },
                ),
            ]
        )
    ]

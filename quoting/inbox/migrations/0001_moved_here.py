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
                    name="Mailbox",
                    fields=[
                        ("due_at", models.DateTimeField(db_index=True, null=True)),
                        ("lease", models.CharField(blank=True, max_length=32)),
                        ("attempts", models.PositiveSmallIntegerField(default=0)),
                        ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                        ("validity", models.PositiveBigIntegerField(default=0)),
                        ("last_uid", models.PositiveBigIntegerField(default=0)),
                        ("since", models.DateTimeField()),
                        ("fetched_at", models.DateTimeField(null=True)),
                        ("problem", models.TextField(blank=True)),
                    ],
                    options={
                        "db_table": "flows_mailbox",
                    },
                ),
                migrations.CreateModel(
                    name="Received",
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
                        ("digest", models.CharField(max_length=64, unique=True)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("request", "Request"),
                                    ("reply", "Reply"),
                                    ("bounce", "Bounce"),
                                    ("automatic", "Automatic"),
                                    ("unreadable", "Unreadable"),
                                ],
                                db_index=True,
                                max_length=10,
                            ),
                        ),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("mail_id", models.CharField(blank=True, db_index=True, max_length=300)),
                        ("sender", models.CharField(blank=True, max_length=300)),
                        ("subject", models.TextField(blank=True)),
                        ("problem", models.TextField(blank=True)),
                        ("is_dismissed", models.BooleanField(default=False)),
                        ("own_words", models.TextField(blank=True)),
                        ("text", models.TextField(blank=True)),
                        ("raw", models.BinaryField()),
                        (
                            "enquiry",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="received",
                                to="enquiries.enquiry",
                            ),
                        ),
                        (
                            "message",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="enquiries.message",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "flows_received",
                        "ordering": ["pk"],
                    },
                ),
            ]
        )
    ]

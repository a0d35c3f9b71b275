"""Takes over tables that the app `flows` made, and changes nothing in them."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
        ("enquiries", "0005_long_history"),
        ("workshop", "0007_moved_here"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Submission",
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
                        ("key", models.CharField(max_length=64)),
                        ("content", models.CharField(max_length=64)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "enquiry",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="enquiries.enquiry",
                            ),
                        ),
                        (
                            "token",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="workshop.token",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "flows_submission",
                        "constraints": [
                            models.UniqueConstraint(fields=("token", "key"), name="one_per_key")
                        ],
                    },
                ),
            ]
        )
    ]

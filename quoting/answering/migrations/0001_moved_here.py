"""Takes over tables that the app `flows` made, and changes nothing in them."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
        ("quotes", "0006_require_agreement"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="SpotCheck",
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
                        ("is_right", models.BooleanField(null=True)),
                        ("graded_at", models.DateTimeField(db_index=True, null=True)),
                        ("is_spent", models.BooleanField(default=False)),
                        (
                            "quote",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="spot_check",
                                to="quotes.quote",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "flows_spotcheck",
                        "ordering": ["pk"],
                    },
                ),
            ]
        )
    ]

"""Takes over tables that the app `flows` made, and changes nothing in them."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Heartbeat",
                    fields=[
                        (
                            "process",
                            models.CharField(max_length=20, primary_key=True, serialize=False),
                        ),
                        ("seen_at", models.DateTimeField()),
                    ],
                    options={
                        "db_table": "flows_heartbeat",
                    },
                ),
            ]
        )
    ]

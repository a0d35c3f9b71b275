"""Takes over tables that the app `flows` made, and changes nothing in them."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
        ("workshop", "0006_makers"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Installation",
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
                        ("key_digest", models.CharField(max_length=64)),
                        ("site_url", models.TextField(blank=True)),
                    ],
                    options={
                        "db_table": "flows_installation",
                    },
                ),
            ]
        )
    ]

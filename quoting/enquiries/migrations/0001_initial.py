import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import quoting.enquiries.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Customer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("email", models.EmailField(blank=True, db_index=True, max_length=254)),
                ("phone", models.CharField(blank=True, db_index=True, max_length=30)),
            ],
        ),
        migrations.CreateModel(
            name="Enquiry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=quoting.enquiries.models.new_token, max_length=40, unique=True
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        choices=[("form", "Form"), ("counter", "Counter"), ("trial", "Trial")],
                        max_length=10,
                    ),
                ),
                ("language", models.CharField(max_length=2)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("working", "In progress"),
                            ("asked", "Waiting for the customer"),
                            ("review", "To review"),
                            ("handed_over", "To handle"),
                            ("quoted", "Quote sent"),
                            ("set_aside", "Set aside"),
                        ],
                        default="working",
                        max_length=20,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("answered_at", models.DateTimeField(null=True)),
                ("state_since", models.DateTimeField(default=django.utils.timezone.now)),
                ("findings", models.JSONField(default=list)),
                ("agent_note", models.TextField(blank=True)),
                ("closing_note", models.TextField(blank=True)),
                ("origin", models.CharField(blank=True, max_length=64)),
                ("submission", models.CharField(blank=True, db_index=True, max_length=64)),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="enquiries",
                        to="enquiries.customer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.CharField(
                        choices=[("customer", "Customer"), ("agent", "Agent")], max_length=10
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("questions", models.JSONField(default=list)),
                ("held", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "enquiry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="enquiries.enquiry",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Photo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("jpeg", models.BinaryField()),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
                        to="enquiries.message",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="enquiry",
            index=models.Index(
                fields=["state", "state_since"], name="enquiries_e_state_33ac40_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="enquiry",
            index=models.Index(
                fields=["origin", "created_at"], name="enquiries_e_origin_559c53_idx"
            ),
        ),
    ]

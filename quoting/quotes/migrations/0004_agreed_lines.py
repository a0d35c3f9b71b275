import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("enquiries", "0005_long_history"),
        ("quotes", "0003_long_history"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="order",
            name="withdrawn_gross",
            field=models.DecimalField(decimal_places=2, max_digits=14, null=True),
        ),
        migrations.AddField(
            model_name="line",
            name="agreed",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="quotes.line",
            ),
        ),
        migrations.AddField(
            model_name="orderline",
            name="agreed_in",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="quotes.order",
            ),
        ),
        migrations.AddField(
            model_name="orderline",
            name="finished_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="orderline",
            name="state",
            field=models.CharField(
                choices=[("agreed", "Agreed"), ("owed", "Owed"), ("ended", "Ended")],
                default="agreed",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="quote",
            name="builds_on",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="quotes.quote",
            ),
        ),
        migrations.AddField(
            model_name="quote",
            name="explanation",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="enquiries.message",
            ),
        ),
        migrations.AddField(
            model_name="quote",
            name="issued_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="UnsavedLines",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fields", models.TextField()),
                (
                    "enquiry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unsaved_lines",
                        to="enquiries.enquiry",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("enquiry", "user"), name="one_unsaved_edit")
                ],
            },
        ),
    ]

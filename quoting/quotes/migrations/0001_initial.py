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
            name="Quote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("issued", "Issued"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("config_version", models.PositiveIntegerField()),
                ("model", models.CharField(blank=True, max_length=300)),
                ("basis", models.CharField(max_length=5)),
                ("vat_percent", models.DecimalField(decimal_places=6, max_digits=9)),
                ("net", models.DecimalField(decimal_places=2, max_digits=14)),
                ("vat", models.DecimalField(decimal_places=2, max_digits=14)),
                ("gross", models.DecimalField(decimal_places=2, max_digits=14)),
                ("lead_days", models.PositiveIntegerField(null=True)),
                ("terms", models.JSONField()),
                ("sequence", models.PositiveIntegerField(null=True)),
                ("year", models.PositiveIntegerField(null=True)),
                ("issued_on", models.DateField(db_index=True, null=True)),
                ("valid_until", models.DateField(null=True)),
                ("accepted_on", models.DateField(null=True)),
                ("issued_by", models.CharField(blank=True, max_length=40)),
                (
                    "enquiry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="quotes",
                        to="enquiries.enquiry",
                    ),
                ),
            ],
            options={
                "ordering": ["revision"],
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("group", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=10)),
                ("item", models.CharField(max_length=130)),
                ("label", models.CharField(max_length=300)),
                ("used", models.BooleanField(default=False)),
                ("quantity", models.DecimalField(decimal_places=3, max_digits=9)),
                ("unit_price", models.DecimalField(decimal_places=2, max_digits=14)),
                ("amount", models.DecimalField(decimal_places=2, max_digits=14)),
                ("landed_cost", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("derivation", models.JSONField()),
                (
                    "quote",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="quotes.quote",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="quote",
            constraint=models.UniqueConstraint(
                fields=("enquiry", "revision"), name="one_quote_per_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="quote",
            constraint=models.UniqueConstraint(
                fields=("year", "sequence"), name="one_quote_per_number"
            ),
        ),
    ]

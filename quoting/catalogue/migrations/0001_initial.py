import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="LiveAnswer",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("lines", models.JSONField()),
                ("until", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("supplier", models.CharField(max_length=40)),
                ("reference", models.CharField(max_length=80)),
                ("label", models.CharField(max_length=300)),
                ("category", models.CharField(blank=True, max_length=120)),
                ("price", models.DecimalField(decimal_places=6, max_digits=13, null=True)),
                ("pack_size", models.PositiveIntegerField()),
                ("weight_kg", models.DecimalField(decimal_places=6, max_digits=13, null=True)),
                ("customs_code", models.CharField(blank=True, max_length=12)),
                ("used", models.BooleanField()),
                ("available", models.BooleanField()),
                ("ships_from", models.CharField(blank=True, max_length=8)),
                ("vanished", models.BooleanField()),
                ("withheld", models.CharField(blank=True, max_length=20)),
                ("fingerprint", models.CharField(max_length=32)),
                ("terms", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("supplier", "reference"), name="one_part_per_item"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="PriceList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("supplier", models.CharField(max_length=40)),
                ("name", models.CharField(max_length=255)),
                ("digest", models.CharField(max_length=64)),
                ("listed_on", models.DateField()),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_current", models.BooleanField(default=True)),
                ("is_undone", models.BooleanField(default=False)),
                ("lexicon", models.JSONField(default=dict)),
                ("layout", models.JSONField(default=dict)),
                ("families", models.JSONField(default=dict)),
                ("family_sizes", models.JSONField(default=dict)),
                ("held", models.JSONField(default=dict)),
                ("rows", models.BinaryField(default=b"")),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)),
                        fields=("supplier",),
                        name="one_current_list",
                    )
                ],
            },
        ),
    ]

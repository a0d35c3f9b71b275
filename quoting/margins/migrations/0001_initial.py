from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("supplier", models.CharField(max_length=40)),
                ("received_on", models.DateField()),
                ("goods", models.DecimalField(decimal_places=2, max_digits=12)),
                ("freight", models.DecimalField(decimal_places=2, max_digits=12)),
                ("levies", models.DecimalField(decimal_places=2, max_digits=12)),
                ("weight_kg", models.DecimalField(decimal_places=3, max_digits=10, null=True)),
                (
                    "predicted_freight",
                    models.DecimalField(decimal_places=2, max_digits=14, null=True),
                ),
                (
                    "predicted_levies",
                    models.DecimalField(decimal_places=2, max_digits=14, null=True),
                ),
                (
                    "freight_percent",
                    models.DecimalField(decimal_places=6, max_digits=12, null=True),
                ),
                ("settled_through", models.PositiveBigIntegerField(null=True)),
            ],
            options={
                "ordering": ["received_on", "pk"],
            },
        ),
    ]

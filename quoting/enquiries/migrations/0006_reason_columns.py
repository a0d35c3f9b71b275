"""The database computes both columns, for the rows that it already holds as for later ones."""

from functools import reduce
from operator import add

from django.db import migrations, models
from django.db.models.functions import Cast, StrIndex
from django.db.models.lookups import GreaterThan


def holds_any(*codes: str) -> "models.GeneratedField":
    text = Cast("findings", models.TextField())
    found = (StrIndex(text, models.Value(f'"code": "{code}"')) for code in codes)
    return models.GeneratedField(
        expression=GreaterThan(reduce(add, found), 0),
        output_field=models.BooleanField(),
        db_persist=True,
    )


class Migration(migrations.Migration):
    dependencies = [("enquiries", "0005_long_history")]

    operations = [
        migrations.AddField(
            model_name="enquiry",
            name="has_refusal",
            field=holds_any("REFUS_PRIX", "REFUS_REFERENCE", "REFUS_STOCK", "REFUS_TERRITOIRE"),
        ),
        migrations.AddField(
            model_name="enquiry",
            name="has_message",
            field=holds_any("customer_wrote", "needs_a_person", "wants_a_person"),
        ),
        migrations.AddIndex(
            model_name="enquiry",
            index=models.Index(
                fields=["state"], condition=models.Q(has_refusal=True), name="enquiry_has_refusal"
            ),
        ),
        migrations.AddIndex(
            model_name="enquiry",
            index=models.Index(
                fields=["state"], condition=models.Q(has_message=True), name="enquiry_has_message"
            ),
        ),
    ]

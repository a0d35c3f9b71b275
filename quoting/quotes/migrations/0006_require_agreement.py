from django.db import migrations, models


class Migration(migrations.Migration):
    """Apart from the data, since PostgreSQL alters no table that has checks pending."""

    dependencies = [("quotes", "0005_fill_agreed_lines")]

    operations = [
        migrations.AlterField(
            model_name="orderline",
            name="agreed_in",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="quotes.order"),
        ),
    ]

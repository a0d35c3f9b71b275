from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0004_processes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="letter",
            name="kind",
            field=models.CharField(
                choices=[
                    ("received", "Acknowledgement"),
                    ("question", "Question"),
                    ("reply", "Reply"),
                    ("declined", "Work declined"),
                    ("quote", "Quote"),
                    ("reminder", "Reminder"),
                    ("accepted", "Order confirmation"),
                    ("reduced", "Lower price"),
                    ("withdrawn", "Receipt for a withdrawal"),
                    ("ready", "Repair ready"),
                    ("notice", "Notice to staff"),
                ],
                max_length=20,
            ),
        ),
    ]

"""Other packages have taken these models over. Their tables stay as they are."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0001_moved_here"),
        ("workshop", "0007_moved_here"),
        ("integrations", "0001_moved_here"),
        ("background", "0001_moved_here"),
        ("imports", "0001_moved_here"),
        ("answering", "0001_moved_here"),
        ("outbox", "0001_moved_here"),
        ("inbox", "0001_moved_here"),
        ("runs", "0001_moved_here"),
        ("flows", "0004_processes"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(name="DailySpend"),
                migrations.DeleteModel(name="Evaluation"),
                migrations.DeleteModel(name="Heartbeat"),
                migrations.DeleteModel(name="ImportJob"),
                migrations.DeleteModel(name="Installation"),
                migrations.DeleteModel(name="Mailbox"),
                migrations.DeleteModel(name="WatchedFolder"),
                migrations.DeleteModel(name="Letter"),
                migrations.DeleteModel(name="Received"),
                migrations.DeleteModel(name="Run"),
                migrations.DeleteModel(name="SpotCheck"),
                migrations.DeleteModel(name="StoredCase"),
                migrations.DeleteModel(name="Submission"),
            ]
        )
    ]

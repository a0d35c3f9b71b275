"""Other packages have taken these models over. Their tables stay as they are."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0001_moved_here"),
        ("learning", "0001_initial"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(name="Proposal"),
                migrations.DeleteModel(name="Publication"),
                migrations.DeleteModel(name="PublishedFile"),
                migrations.DeleteModel(name="SemanticIndex"),
                migrations.DeleteModel(name="Shown"),
                migrations.DeleteModel(name="JournalEntry"),
            ]
        )
    ]

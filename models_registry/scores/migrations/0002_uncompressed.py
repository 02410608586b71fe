from django.db import migrations


class Migration(migrations.Migration):
    """Scores do not compress, and trying takes longer than writing them."""

    dependencies = [("scores", "0001_initial")]
    operations = [
        migrations.RunSQL(
            "ALTER TABLE scores_scoreblock ALTER scores SET STORAGE EXTERNAL", migrations.RunSQL.noop
        )
    ]

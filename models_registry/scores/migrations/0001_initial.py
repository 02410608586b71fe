import django.db.models.deletion
from django.db import migrations, models

import labeling.organizations.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("organizations", "0001_initial"),
        ("versions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ScoreBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("scores", models.BinaryField()),
                (
                    "organization",
                    models.ForeignKey(
                        default=labeling.organizations.tenancy.current_organization,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="organizations.organization",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="versions.version",
                    ),
                ),
            ],
            options={
                "constraints": [
                    labeling.organizations.tenancy.RowLevelSecurity(name="scores_scoreblock_tenant"),
                    models.UniqueConstraint(models.F("version"), models.F("number"), name="one_block"),
                ],
            },
        ),
    ]

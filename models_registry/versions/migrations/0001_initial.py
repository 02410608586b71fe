import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import labeling.organizations.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        ("concepts", "0001_initial"),
        ("organizations", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Deployment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("wanted_through", models.IntegerField(default=0)),
                (
                    "history",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="Versions to roll back to; last is next.",
                        size=None,
                    ),
                ),
                (
                    "concept",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deployment",
                        to="concepts.concept",
                    ),
                ),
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
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[("training", "Training"), ("ready", "Ready"), ("failed", "Failed")],
                        default="training",
                    ),
                ),
                ("error", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "revisions",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Those that it learned from.",
                        size=None,
                    ),
                ),
                (
                    "set_aside",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="Kept back to judge it by.",
                        size=None,
                    ),
                ),
                ("label_counts", models.JSONField()),
                ("solo", models.BooleanField()),
                ("settings", models.JSONField()),
                (
                    "catalog_size",
                    models.IntegerField(help_text="The ordinals that had been given out when it was made."),
                ),
                ("threshold", models.FloatField(null=True)),
                ("quality", models.JSONField(null=True)),
                ("scored", models.IntegerField(default=0, help_text="Every lower ordinal has its score.")),
                (
                    "created_by",
                    models.ForeignKey(
                        help_text="Null: automatic.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "deployment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="versions.deployment",
                    ),
                ),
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
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.project"
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.space"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="deployment",
            name="live",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="versions.version",
            ),
        ),
        migrations.AddField(
            model_name="deployment",
            name="wanted",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="versions.version",
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="versions_version_tenant"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                models.F("deployment"), models.F("number"), name="version_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="deployment",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="versions_deployment_tenant"),
        ),
    ]

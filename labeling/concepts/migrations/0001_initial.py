import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import labeling.organizations.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        ("organizations", "0001_initial"),
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Concept",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, default="", max_length=10000)),
                (
                    "phrases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=300), default=list, size=None
                    ),
                ),
                (
                    "negative_phrases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=300), default=list, size=None
                    ),
                ),
                (
                    "overlap",
                    models.SmallIntegerField(default=1, help_text="How many people answer each clip."),
                ),
                (
                    "serial",
                    models.BigIntegerField(
                        default=0, help_text="Rises with each change that a draft learns from."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("deleted_at", models.DateTimeField(null=True)),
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="concepts",
                        to="catalog.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "answer",
                    models.CharField(
                        choices=[("yes", "Yes"), ("no", "No"), ("skip", "Skip")],
                        help_text="As in the revision. Null: taken back.",
                        null=True,
                    ),
                ),
                ("opinions", models.JSONField(default=dict)),
                (
                    "disputed",
                    models.BooleanField(default=False, help_text="The opinions hold both yes and no."),
                ),
                (
                    "held_out",
                    models.BooleanField(
                        default=False, help_text="First given in an audit: it measures, never trains."
                    ),
                ),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="catalog.clip"
                    ),
                ),
                (
                    "concept",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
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
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="review.revision"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="concept",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="concepts_concept_tenant"),
        ),
        migrations.AddConstraint(
            model_name="concept",
            constraint=models.UniqueConstraint(
                models.F("project"),
                models.F("name"),
                condition=models.Q(("deleted_at", None)),
                name="concept_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="concepts_label_tenant"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(models.F("concept"), models.F("clip"), name="one_label"),
        ),
    ]

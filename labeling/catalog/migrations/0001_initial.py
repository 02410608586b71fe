import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import pgvector.django
from django.conf import settings
from django.db import migrations, models

import labeling.organizations.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("organizations", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "solo",
                    models.BooleanField(
                        default=False, help_text="Versions train on labels that nobody signed off."
                    ),
                ),
                (
                    "retrain_after",
                    models.PositiveIntegerField(
                        default=30, help_text="So many signed-off corrections train a new version. 0: never."
                    ),
                ),
                ("next_ordinal", models.IntegerField(default=0)),
                ("removed", models.BinaryField(default=bytes)),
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
            ],
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ordinal", models.IntegerField()),
                ("start_s", models.FloatField()),
                ("end_s", models.FloatField()),
                ("start_frame", models.IntegerField(null=True)),
                ("end_frame", models.IntegerField(null=True)),
                (
                    "frames",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(),
                        default=list,
                        help_text="Those that stand for the clip.",
                        size=None,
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
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clips",
                        to="catalog.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("encoder", models.CharField()),
                ("revision", models.CharField(default="")),
                ("dimension", models.IntegerField(null=True)),
                (
                    "embedded",
                    models.IntegerField(
                        default=0, help_text="Every clip with a lower ordinal has its vector."
                    ),
                ),
                ("error", models.TextField(default="")),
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
                        related_name="spaces",
                        to="catalog.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="project",
            name="next_space",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="catalog.space"
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="space",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="catalog.space"
            ),
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ordinal", models.IntegerField()),
                ("vector", pgvector.django.halfvec.HalfVectorField()),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeddings",
                        to="catalog.clip",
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
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeddings",
                        to="catalog.space",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Video",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("source_key", models.CharField(default="")),
                ("playable_key", models.CharField(default="")),
                ("size", models.BigIntegerField(default=0)),
                ("sha256", models.CharField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("processing", "Processing"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                    ),
                ),
                ("error", models.TextField(default="")),
                ("warning", models.TextField(default="")),
                ("width", models.IntegerField(null=True)),
                ("height", models.IntegerField(null=True)),
                ("frame_count", models.IntegerField(null=True)),
                ("duration_s", models.FloatField(null=True)),
                ("frames_analysed", models.IntegerField(default=0)),
                ("clip_count", models.IntegerField(default=0)),
                ("poster_frame", models.IntegerField(null=True)),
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
                        related_name="videos",
                        to="catalog.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("video", "Video"),
                            ("embeddings", "Embeddings"),
                            ("annotations", "Annotations"),
                        ],
                        default="video",
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("size", models.BigIntegerField()),
                ("fingerprint", models.CharField(max_length=200)),
                ("key", models.CharField()),
                ("multipart_id", models.CharField(default="")),
                ("complete", models.BooleanField(default=False)),
                ("duplicate", models.BooleanField(default=False)),
                ("job_id", models.BigIntegerField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="catalog.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="catalog.video",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="clip",
            name="video",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="clips",
                to="catalog.video",
            ),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="catalog_space_tenant"),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(models.F("project"), models.F("encoder"), name="one_space"),
        ),
        migrations.AddConstraint(
            model_name="project",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="catalog_project_tenant"),
        ),
        migrations.AddConstraint(
            model_name="project",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                models.F("name"),
                condition=models.Q(("deleted_at", None)),
                name="project_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="embedding",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="catalog_embedding_tenant"),
        ),
        migrations.AddConstraint(
            model_name="embedding",
            constraint=models.UniqueConstraint(
                models.F("space"), models.F("ordinal"), name="one_vector_a_clip"
            ),
        ),
        migrations.AddIndex(
            model_name="video",
            index=django.contrib.postgres.indexes.HashIndex(
                fields=["name"], name="catalog_vid_name_4eaf7c_hash"
            ),
        ),
        migrations.AddConstraint(
            model_name="video",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="catalog_video_tenant"),
        ),
        migrations.AddConstraint(
            model_name="video",
            constraint=models.UniqueConstraint(
                models.F("project"),
                models.F("sha256"),
                condition=models.Q(("deleted_at", None)),
                name="one_video_a_file",
            ),
        ),
        migrations.AddIndex(
            model_name="upload",
            index=models.Index(fields=["project", "fingerprint"], name="catalog_upl_project_737da7_idx"),
        ),
        migrations.AddConstraint(
            model_name="upload",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="catalog_upload_tenant"),
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(fields=["video", "start_s"], name="catalog_cli_video_i_45c0b0_idx"),
        ),
        migrations.AddConstraint(
            model_name="clip",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="catalog_clip_tenant"),
        ),
        migrations.AddConstraint(
            model_name="clip",
            constraint=models.UniqueConstraint(
                models.F("project"), models.F("ordinal"), name="one_clip_an_ordinal"
            ),
        ),
    ]

import django.db.models.deletion
from django.db import migrations, models

import labeling.organizations.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("organizations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField()),
                ("project_id", models.BigIntegerField(null=True)),
                ("video_id", models.BigIntegerField(db_index=True, null=True)),
                ("arguments", models.JSONField(default=dict)),
                ("cancellable", models.BooleanField()),
                ("result", models.JSONField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(null=True)),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("interactive", "Interactive"),
                            ("bulk", "Bulk"),
                            ("io", "Io"),
                            ("transcode", "Transcode"),
                        ]
                    ),
                ),
                ("served_at", models.DateTimeField(null=True)),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="organizations.organization",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dispatch",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("kind", models.CharField()),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("interactive", "Interactive"),
                            ("bulk", "Bulk"),
                            ("io", "Io"),
                            ("transcode", "Transcode"),
                        ]
                    ),
                ),
                ("priority", models.SmallIntegerField(help_text="Lower runs first.")),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When it may be claimed; for a running job, when its lease lapses."
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("attempts", models.SmallIntegerField(default=0)),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="organizations.organization",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["project_id", "status", "kind"], name="jobs_job_project_b1391b_idx"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="jobs_job_tenant"),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(models.F("organization"), models.F("queue"), name="one_turn"),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(
                fields=["organization", "queue", "priority", "job"], name="jobs_dispat_organiz_3ca5bf_idx"
            ),
        ),
    ]

import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import labeling.organizations.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        ("jobs", "0001_initial"),
        ("organizations", "0002_teams"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bucket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("endpoint_url", models.CharField(max_length=2000)),
                ("region", models.CharField()),
                ("name", models.CharField()),
                ("prefix", models.CharField()),
                ("encrypted_key_id", models.TextField()),
                ("encrypted_secret", models.TextField()),
                ("sync_every_minutes", models.IntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("syncing", models.BooleanField(default=False)),
                (
                    "sync_again",
                    models.BooleanField(default=False, help_text="Asked for while one was under way."),
                ),
                (
                    "synced_at",
                    models.DateTimeField(
                        help_text="When a sync last reached the end of the listing.", null=True
                    ),
                ),
                ("next_sync_at", models.DateTimeField(null=True)),
                ("error", models.TextField(default="", help_text="Why the last sync stopped early.")),
                (
                    "copied",
                    models.IntegerField(default=0, help_text="New or changed videos in the latest sync."),
                ),
                ("unchanged", models.IntegerField(default=0)),
                (
                    "skipped",
                    models.IntegerField(default=0, help_text="Videos that the latest sync could not copy."),
                ),
                ("problems", models.JSONField(default=list)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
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
            name="CopiedObject",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField()),
                ("etag", models.CharField()),
                ("size", models.BigIntegerField()),
                (
                    "bucket",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="exchange.bucket",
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
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("what", models.CharField(choices=[("scores", "Scores"), ("labels", "Labels")])),
                ("format", models.CharField(choices=[("csv", "Csv"), ("parquet", "Parquet")])),
                ("options", models.JSONField()),
                ("rows", models.BigIntegerField(null=True)),
                ("size", models.BigIntegerField(help_text="In bytes.", null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"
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
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=2000)),
                (
                    "events",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("video.ready", "Video Ready"),
                                ("video.failed", "Video Failed"),
                                ("version.deployed", "Version Deployed"),
                                ("version.waiting", "Version Waiting"),
                                ("scores.added", "Scores Added"),
                                ("deployment.drifted", "Deployment Drifted"),
                                ("camera.alert", "Camera Alert"),
                                ("camera.silent", "Camera Silent"),
                                ("camera.recovered", "Camera Recovered"),
                            ]
                        ),
                        size=None,
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("encrypted_secret", models.TextField()),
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("message_id", models.CharField(help_text="The webhook-id header. A redelivery repeats it.")),
                ("event", models.CharField(help_text='An event type, or "ping".')),
                ("body", models.TextField(help_text="The JSON text that is signed and sent.")),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                    ),
                ),
                ("attempts", models.JSONField(default=list)),
                ("next_attempt_at", models.DateTimeField(null=True)),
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
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="exchange.webhook",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="bucket",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="exchange_bucket_tenant"),
        ),
        migrations.AddConstraint(
            model_name="copiedobject",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="exchange_copiedobject_tenant"),
        ),
        migrations.AddConstraint(
            model_name="copiedobject",
            constraint=models.UniqueConstraint(models.F("bucket"), models.F("key"), name="one_copy_a_key"),
        ),
        migrations.AddConstraint(
            model_name="export",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="exchange_export_tenant"),
        ),
        migrations.AddConstraint(
            model_name="webhook",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="exchange_webhook_tenant"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "next_attempt_at"], name="exchange_de_webhook_a6742b_idx"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=labeling.organizations.tenancy.RowLevelSecurity(name="exchange_delivery_tenant"),
        ),
    ]

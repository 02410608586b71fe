"""Making the database and the bucket fit for use. Each step can be repeated."""

from typing import Any

from botocore.exceptions import ClientError
from django.conf import settings
from django.core.management import call_command
from django.db import connections

from labeling import storage

ABANDONED_UPLOAD_DAYS = 7


def migrate(*, verbosity: int = 0) -> None:
    try:
        with connections["maintenance"].cursor() as cursor:
            # Held until the connection closes, so that two of these take turns.
            cursor.execute("SELECT pg_advisory_lock(hashtext('va migrate'))")
        call_command("migrate", database="maintenance", verbosity=verbosity, skip_checks=True)
    finally:
        connections["maintenance"].close()


def prepare_bucket() -> None:
    """Make the bucket if it is missing, and replace its CORS and lifecycle rules."""
    s3, bucket = storage.client(), settings.S3_BUCKET
    try:
        s3.head_bucket(Bucket=bucket)
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
            raise
        # S3 refuses to be told its default region.
        place: Any = {"CreateBucketConfiguration": {"LocationConstraint": settings.S3_REGION}}
        s3.create_bucket(Bucket=bucket, **({} if settings.S3_REGION == "us-east-1" else place))
    # Any origin may ask, since every request must carry a signature and none carries cookies.
    cors: Any = {
        "AllowedOrigins": ["*"],
        "AllowedMethods": ["GET", "PUT"],
        "AllowedHeaders": ["*"],
        "ExposeHeaders": ["ETag"],
    }
    s3.put_bucket_cors(Bucket=bucket, CORSConfiguration={"CORSRules": [cors]})
    abort: Any = {
        "Status": "Enabled",
        "Filter": {},
        "AbortIncompleteMultipartUpload": {"DaysAfterInitiation": ABANDONED_UPLOAD_DAYS},
    }
    s3.put_bucket_lifecycle_configuration(Bucket=bucket, LifecycleConfiguration={"Rules": [abort]})

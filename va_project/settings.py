"""Settings, all from the environment. docs/operations.md lists the variables."""

from ipaddress import ip_network
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from va_project.home import home, services_file

django_stubs_ext.monkeypatch()

env = environ.Env()
if services_file().exists():
    env.read_env(services_file())

# No process serves without these. The settings load all the same, for commands such as writing the schema.
UNSET_VARIABLES = [
    name
    for name in ("VA_SECRET_KEY", "DATABASE_URL", "REDIS_URL", "S3_ACCESS_KEY_ID", "S3_SECRET_ACCESS_KEY")
    if not env.str(name, "")
]

SECRET_KEY = env.str("VA_SECRET_KEY", "")
VA_PUBLIC_URL = env.str("VA_PUBLIC_URL", "")
_public = urlsplit(VA_PUBLIC_URL)
ALLOWED_HOSTS = env.list("VA_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
ALLOWED_HOSTS += [_public.hostname] if _public.hostname else []
ROOT_URLCONF = "va_project.urls"
AUTH_USER_MODEL = "organizations.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "va_project",
    "labeling.organizations",
    "labeling.jobs",
    "labeling.catalog",
    "labeling.review",
    "labeling.concepts",
    "labeling.tracks",
    "labeling.masks",
    "labeling.exchange",
    "models_registry.drafts",
    "models_registry.versions",
    "models_registry.scores",
    "models_registry.monitoring",
    "models_registry.cameras",
    "models_registry.detectors",
]
MIDDLEWARE = [
    "va_project.serving.middleware.probes",
    "va_project.serving.middleware.observation",
    "django.middleware.security.SecurityMiddleware",
    "va_project.serving.policy.content_security",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "va_project.serving.slashes.SlashForReads",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]

WEB_APP = Path(__file__).parent / "webapp"
STATIC_URL = "/static/"
STATICFILES_DIRS = [WEB_APP]
WHITENOISE_USE_FINDERS = True
# Vite puts a hash of the content in these names.
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/assets/"

# The default reaches no server. It lets commands that need none, such as writing the schema, run anywhere.
DATABASE_URL = env.str("DATABASE_URL", "") or "postgres:///va?host=/dev/null"
DATABASES = {
    "default": {
        **env.db_url_config(DATABASE_URL),
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {
            **env.db_url_config(DATABASE_URL).get("OPTIONS", {}),
            "pool": {"min_size": 1, "max_size": 16, "timeout": 10},
        },
    },
    # Owns the tables and may skip row-level security: for migrations alone.
    "maintenance": env.db_url_config(env.str("DATABASE_MAINTENANCE_URL", "") or DATABASE_URL),
}

REDIS_URL = env.str("REDIS_URL", "redis://127.0.0.1:6379/0")
CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}

S3_ENDPOINT_URL = env.str("S3_ENDPOINT_URL", "https://s3.amazonaws.com")
# The endpoint as browsers reach it. "{host}" stands for the host name in their request.
S3_PUBLIC_URL = env.str("S3_PUBLIC_URL", S3_ENDPOINT_URL)
S3_BUCKET = env.str("S3_BUCKET", "video-annotator")
S3_REGION = env.str("S3_REGION", "us-east-1")
S3_ACCESS_KEY_ID = env.str("S3_ACCESS_KEY_ID", "")
S3_SECRET_ACCESS_KEY = env.str("S3_SECRET_ACCESS_KEY", "")

if _public.scheme == "https":
    # TLS ends at a proxy, which must set this header itself.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _public.netloc
    # Clients beside the server have no proxy in between, and a redirect cannot unsend a token.
    SECURE_REDIRECT_EXEMPT = ["^api/"]
    SECURE_HSTS_SECONDS = env.int("VA_HSTS_SECONDS", 365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

VA_EMAIL_URL = env.str("VA_EMAIL_URL", "")
if VA_EMAIL_URL:
    globals().update(env.email_url_config(VA_EMAIL_URL))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("VA_EMAIL_FROM", "video-annotator@localhost")
PASSWORD_RESET_TIMEOUT = 24 * 3600

VA_OIDC_ISSUER = env.str("VA_OIDC_ISSUER", "")
VA_OIDC_NAME = env.str("VA_OIDC_NAME", "single sign-on")
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
SOCIALACCOUNT_ADAPTER = "labeling.organizations.single_sign_on.Adapter"
if VA_OIDC_ISSUER:
    _provider = {
        "provider_id": "provider",
        "name": VA_OIDC_NAME,
        "client_id": env.str("VA_OIDC_CLIENT_ID"),
        "secret": env.str("VA_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": VA_OIDC_ISSUER, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "labeling.organizations.authentication.TokenAuthentication",
        "labeling.organizations.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["labeling.parsers.JsonParser"],
    "DEFAULT_PAGINATION_CLASS": "labeling.api.Pages",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "labeling.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_THROTTLE_CLASSES": ["labeling.organizations.throttles.CallerThrottle"],
    "NUM_PROXIES": env.int("VA_PROXY_COUNT", 0),
    "EXCEPTION_HANDLER": "labeling.errors.reply_to_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Video Annotator API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {
        "RoleEnum": "labeling.organizations.models.Role",
        "VerdictEnum": "labeling.review.models.Verdict",
        "DeliveryStatus": "labeling.exchange.models.DeliveryStatus",
        "EventType": "labeling.exchange.models.EventType",
        "ExportFormat": "labeling.exchange.models.ExportFormat",
        "BoxFormat": "labeling.exchange.models.BoxFormat",
        "MaskFormat": "labeling.exchange.models.MaskFormat",
        "AnyExportFormat": "labeling.exchange.models.ANY_EXPORT_FORMAT",
        "ImportFormat": "labeling.exchange.models.ImportFormat",
        "CameraState": "models_registry.cameras.selectors.CameraState",
        "AlertKind": "models_registry.cameras.models.AlertKind",
        "QueueReason": "models_registry.cameras.models.QueueReason",
        "FrameSize": "labeling.catalog.frames.Size",
        "Statement": "labeling.tracks.models.Statement",
        "MaskInputKind": "labeling.masks.refining_serializers.KINDS",
        "JobStatus": "labeling.jobs.models.JobStatus",
        "VideoStatus": "labeling.catalog.models.VideoStatus",
        "VersionStatus": "models_registry.versions.models.VersionStatus",
    },
}

_log_level = env.str("VA_LOG_LEVEL", "INFO").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "va_project.serving.logs.JsonFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    # Below this level, libraries log arguments, results and URLs.
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        **{name: {"level": _log_level} for name in ("va_project", "workers", "models_registry", "labeling")},
    },
}

# The first is the default for new projects.
VA_ENCODERS = env.list(
    "VA_ENCODERS", default=["google/siglip2-base-patch16-224", "microsoft/xclip-base-patch32"]
)
VA_CACHE = Path(env.str("VA_CACHE", str(home() / "cache")))
VA_DATA_DISK = env.str("VA_DATA_DISK", "")
VA_DISK_RESERVE_BYTES = env.int("VA_DISK_RESERVE_BYTES", 2**30)
VA_MAX_UPLOAD_BYTES = env.int("VA_MAX_UPLOAD_BYTES", 500 * 2**30)
VA_MAX_VIDEO_PIXELS = env.int("VA_MAX_VIDEO_PIXELS", 8192 * 4320)
VA_MAX_VIDEO_SECONDS = env.int("VA_MAX_VIDEO_SECONDS", 48 * 3600)
VA_MAX_PICTURE_BYTES = env.int("VA_MAX_PICTURE_BYTES", 30 * 2**20)
VA_MAX_PICTURE_PIXELS = env.int("VA_MAX_PICTURE_PIXELS", 64_000_000)
VA_MAX_IMPORT_CLIPS = env.int("VA_MAX_IMPORT_CLIPS", 600_000)
VA_REQUESTS_PER_MINUTE = env.int("VA_REQUESTS_PER_MINUTE", 30_000)
VA_SIGN_INS_PER_MINUTE = env.int("VA_SIGN_INS_PER_MINUTE", 10)
VA_MAX_IMPORT_LABELS = env.int("VA_MAX_IMPORT_LABELS", 600_000)
VA_MAX_TRACKED_FRAMES = env.int("VA_MAX_TRACKED_FRAMES", 1800)
VA_MAX_IMPORT_BYTES = env.int("VA_MAX_IMPORT_BYTES", 256 * 2**20)
VA_MAX_IMPORT_BOXES = env.int("VA_MAX_IMPORT_BOXES", 1_000_000)
VA_MAX_IMPORT_ZIP_BYTES = env.int("VA_MAX_IMPORT_ZIP_BYTES", 20 * 2**30)
VA_MAX_IMPORT_FILES = env.int("VA_MAX_IMPORT_FILES", 200_000)
VA_MASK_MODEL = env.str("VA_MASK_MODEL", "facebook/sam2.1-hiera-tiny")
VA_MASKS_IN_MEMORY = env.int("VA_MASKS_IN_MEMORY", 6)
VA_MAX_MASK_RUNS = env.int("VA_MAX_MASK_RUNS", 500_000)
VA_MAX_CAMERAS = env.int("VA_MAX_CAMERAS", 100)
VA_CAMERA_MAX_BYTES = env.int("VA_CAMERA_MAX_BYTES", 8 * 2**20)
VA_CAMERA_MAX_PIXELS = env.int("VA_CAMERA_MAX_PIXELS", 4096 * 3072)
VA_CAMERA_MAX_FRAMES = env.int("VA_CAMERA_MAX_FRAMES", 200_000)
VA_CAMERA_MAX_ALERTS = env.int("VA_CAMERA_MAX_ALERTS", 10_000)
VA_CAMERA_MAX_LAG_SECONDS = env.float("VA_CAMERA_MAX_LAG_SECONDS", 300)
VA_CAMERA_QUEUE = env.int("VA_CAMERA_QUEUE", 40)
VA_CAMERA_THREADS = env.int("VA_CAMERA_THREADS", 2)
VA_EXPORT_HOURS = env.float("VA_EXPORT_HOURS", 24)
VA_WEBHOOK_TIMEOUT_SECONDS = env.float("VA_WEBHOOK_TIMEOUT_SECONDS", 15)
# Private networks that webhooks and buckets may be in.
VA_ALLOWED_NETWORKS = [ip_network(each.strip()) for each in env.list("VA_ALLOWED_NETWORKS", default=[])]
VA_STOP_GRACE_SECONDS = env.float("VA_STOP_GRACE_SECONDS", 20)
VA_HEARTBEAT_FILE = env.str("VA_HEARTBEAT_FILE", "")
VA_METRICS_TOKEN = env.str("VA_METRICS_TOKEN", "")
# For each organization that has none of its own. None: no limit.
VA_QUOTAS = {
    "bytes": env.float("VA_QUOTA_BYTES", None),
    "hours": env.float("VA_QUOTA_HOURS", None),
    "clips": env.float("VA_QUOTA_CLIPS", None),
    "cameras": env.float("VA_QUOTA_CAMERAS", None),
}
VA_USERS_MAKE_ORGANIZATIONS = env.bool("VA_USERS_MAKE_ORGANIZATIONS", True)
VA_UNDO_DAYS = env.float("VA_UNDO_DAYS", 7)
VA_INTERACTIVE_TIMEOUT_SECONDS = env.float("VA_INTERACTIVE_TIMEOUT_SECONDS", 60)

import os

SECRET_KEY = "test-bed"
DEBUG = True
ROOT_URLCONF = "town.urls"
LANGUAGE_CODE = "de"
STATIC_URL = "/static/"
MEDIA_ROOT = os.environ["APP_DIR"] + "/media"
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES = {"default": {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": os.environ["APP_DIR"] + "/town.db",
    "OPTIONS": {"transaction_mode": "IMMEDIATE"},
}}
WAGTAIL_SITE_NAME = "Rathaus"
WAGTAILADMIN_BASE_URL = "http://127.0.0.1:" + os.environ["APP_PORT"]
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS = []
INSTALLED_APPS = [
    "town",
    *("wagtail." + name for name in "contrib.redirects embeds sites users snippets documents images search admin".split()),
    "wagtail", "modelcluster", "taggit", "django_filters",
    *("django.contrib." + name for name in "auth contenttypes sessions messages staticfiles".split()),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]},
}]

import os

SECRET_KEY = "test-bed"
DEBUG = True
SITE_ID = 1
USE_TZ = True
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
LOGIN_URL = "account_login"
LOGOUT_URL = "account_logout"
LOGIN_REDIRECT_URL = "list_index"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["APP_DIR"] + "/web.db"}}
MAILMAN_REST_API_URL = "http://127.0.0.1:" + os.environ["CORE_PORT"]
MAILMAN_REST_API_USER = "admin"
MAILMAN_REST_API_PASS = os.environ["DJANGO_SUPERUSER_PASSWORD"]
POSTORIUS_TEMPLATE_BASE_URL = "http://127.0.0.1:" + os.environ["APP_PORT"]
HYPERKITTY_ENABLE_GRAVATAR = False
INSTALLED_APPS = [
    *("django.contrib." + name for name in "auth contenttypes sessions sites messages staticfiles humanize".split()),
    "postorius", "django_mailman3", "allauth", "allauth.account", "allauth.socialaccount",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "postorius.middleware.PostoriusMiddleware",
]
MESSAGE_TAGS = {40: "danger"}  # Bootstrap's name for an error, as in Postorius's own example.
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
        "django_mailman3.context_processors.common",
        "postorius.context_processors.postorius",
    ]},
}]

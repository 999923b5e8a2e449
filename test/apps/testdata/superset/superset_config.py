import os

SECRET_KEY = "only-for-the-test-bed"
SQLALCHEMY_DATABASE_URI = f"sqlite:///{os.environ['APP_DIR']}/superset.db?check_same_thread=false"
RATELIMIT_ENABLED = False
# Its menu holds a counting pixel, which this policy keeps the browser from fetching.
TALISMAN_CONFIG = {
    "content_security_policy": {"default-src": ["'self'", "'unsafe-inline'", "'unsafe-eval'", "data:", "blob:"]},
    "force_https": False,
    "session_cookie_secure": False,
}

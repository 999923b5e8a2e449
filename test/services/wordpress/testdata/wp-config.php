<?php
// The tests' sites. They reach nothing outside, and run no cron jobs or update checks.
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('WORDPRESS_SOCKET'));
define('DB_CHARSET', 'utf8mb4');
$table_prefix = basename(__DIR__) . '_';

define('WP_HOME', getenv('WORDPRESS_ORIGIN') . (basename(__DIR__) === 'www' ? '' : '/' . basename(__DIR__)));
define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISALLOW_FILE_MODS', true);

defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';

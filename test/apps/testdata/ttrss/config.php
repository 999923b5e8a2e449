<?php
$bed = getenv('APP_DIR');
foreach ([
	'DB_TYPE' => 'mysql', 'DB_HOST' => "localhost;unix_socket=$bed/db.sock", 'DB_PORT' => '', 'DB_NAME' => 'ttrss',
	'DB_USER' => 'admin', 'DB_PASS' => getenv('APP_PASSWORD'), 'MYSQL_CHARSET' => 'UTF8',
	'SELF_URL_PATH' => 'http://127.0.0.1:' . getenv('APP_PORT') . '/',
	'CHECK_FOR_UPDATES' => false, 'SIMPLE_UPDATE_MODE' => false, 'SINGLE_USER_MODE' => false, 'PHP_EXECUTABLE' => '/bin/false',
	'LOCK_DIRECTORY' => $bed, 'CACHE_DIR' => "$bed/cache", 'ICONS_DIR' => 'feed-icons', 'ICONS_URL' => 'feed-icons',
	'AUTH_AUTO_CREATE' => false, 'AUTH_AUTO_LOGIN' => true, 'FORCE_ARTICLE_PURGE' => 0, 'SESSION_COOKIE_LIFETIME' => 86400,
	'ENABLE_REGISTRATION' => false, 'REG_NOTIFY_ADDRESS' => '', 'REG_MAX_USERS' => 10,
	'SMTP_FROM_NAME' => 'Office', 'SMTP_FROM_ADDRESS' => 'news@example.com', 'DIGEST_SUBJECT' => 'News',
	'ENABLE_GZIP_OUTPUT' => false, 'PLUGINS' => 'auth_internal, note', 'LOG_DESTINATION' => '', 'CONFIG_VERSION' => 26,
] as $name => $value) {
	define($name, $value);
}

<?php
$database_default = 'cacti';
$database_hostname = getenv('APP_DIR') . '/db.sock';
$database_username = 'admin';
$database_password = getenv('APP_PASSWORD');
$database_persist = false;
$url_path = '/';
$path_csrf_secret = getenv('APP_DIR') . '/csrf-secret.php';

<?php
ini_set('mysqli.default_socket', __DIR__ . '/db.sock');
$DB = [
	'TYPE' => 'MYSQL', 'SERVER' => 'localhost', 'PORT' => '0', 'DATABASE' => 'zabbix', 'USER' => 'admin',
	'PASSWORD' => getenv('APP_PASSWORD'), 'DOUBLE_IEEE754' => true,
];
$ZBX_SERVER_NAME = 'Office';

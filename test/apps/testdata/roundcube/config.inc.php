<?php
$config = [
	'db_dsnw' => 'sqlite:///' . __DIR__ . '/roundcube.db',
	'imap_host' => '127.0.0.1:' . getenv('IMAP_PORT'),
	'imap_auth_type' => 'IMAP',
	'smtp_host' => '127.0.0.1:' . getenv('SMTP_PORT'),
	'smtp_user' => '',
	'smtp_pass' => '',
	'des_key' => str_repeat('test', 6),
	'log_dir' => __DIR__,
	'temp_dir' => __DIR__,
	'plugins' => [],
	'enable_installer' => false,
	'enable_spellcheck' => false,
	'create_default_folders' => true,
	'session_lifetime' => 600,
	'htmleditor' => 1,
];

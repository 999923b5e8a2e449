<?php
// php install.php FOLDER PERMALINKS
define('WP_INSTALLING', true);
require $argv[1] . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Test site', 'admin', 'admin@example.com', false, '', 'admin-password');
foreach (['author', 'subscriber'] as $role) {
	wp_insert_user(['user_login' => $role, 'user_pass' => "$role-password", 'role' => $role]);
}
update_option('show_avatars', 0);
$GLOBALS['wp_rewrite']->set_permalink_structure($argv[2]);
delete_option('rewrite_rules');

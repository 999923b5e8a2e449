<?php
// Adminer in German, with no check for updates. It connects to the bed's database, whatever its form says.
$_SERVER['HTTP_ACCEPT_LANGUAGE'] = 'de';

function adminer_object() {
	foreach (['plugin', 'version-noverify', 'edit-foreign'] as $plugin) {
		require __DIR__ . "/../adminer/plugins/$plugin.php";
	}
	return new class([new AdminerVersionNoverify(), new AdminerEditForeign()]) extends AdminerPlugin {
		function credentials() {
			return ['localhost:' . getenv('APP_DIR') . '/db.sock', $_GET['username'], get_password()];
		}
	};
}

require __DIR__ . '/../adminer/adminer.php';

<?php
error_reporting(E_ERROR);
chdir('www');
$_SERVER += ['HTTP_HOST' => '127.0.0.1:' . getenv('APP_PORT'), 'REQUEST_METHOD' => 'GET', 'REQUEST_URI' => '/'];
file_put_contents('config/connect.php', <<<'END'
	<?php
	$GLOBALS['spip_connect_version'] = 0.8;
	spip_connect_db('localhost', '', '', '', 'spip', 'sqlite3', 'spip', '', '');
	END);
// It will not start without this table.
(new PDO('sqlite:config/bases/spip.sqlite'))->exec("CREATE TABLE IF NOT EXISTS spip_meta
	(nom VARCHAR(255) PRIMARY KEY, valeur TEXT DEFAULT '', impt VARCHAR(3) DEFAULT 'oui', maj TIMESTAMP)");
require 'vendor/autoload.php';
require 'ecrire/inc_version.php';
array_map('include_spip', ['base/create', 'base/abstract_sql', 'inc/config', 'inc/plugin', 'inc/rubriques', 'auth/spip']);

// The plugins that the first run switches on are loaded by the second.
if ($argv[1] === 'core') {
	creer_base();
	ecrire_meta('version_installee', $GLOBALS['spip_version_base']);
	foreach (['nom_site' => 'La gazette', 'langue_site' => 'fr', 'charset' => 'utf-8'] as $name => $value) {
		ecrire_meta($name, $value);
	}
	inc_config_dist();
	actualise_plugins_actifs();
	exit;
}
plugin_installes_meta();
ecrire_meta('forum_prive_objets', 'spip_articles');
ecrire_config('compagnon/config/activer', 'non');

auth_spip_initialiser_secret();
$admin = sql_insertq('spip_auteurs', ['nom' => 'Admin', 'login' => 'admin', 'statut' => '0minirezo', 'webmestre' => 'oui', 'lang' => 'fr']);
auth_spip_modifier_pass('admin', getenv('APP_PASSWORD'), $admin);
foreach (['Alice Arnaud', 'Bruno Blanc', 'Chloé Caron', 'Denis Dumas', 'Élise Evrard'] as $at => $name) {
	sql_insertq('spip_auteurs', ['nom' => $name, 'login' => "plume$at", 'email' => "plume$at@example.com", 'statut' => '1comite']);
}
$section = sql_insertq('spip_rubriques', ['titre' => 'Vie locale', 'id_secteur' => 1, 'lang' => 'fr']);
foreach ([
	'Marché de printemps', 'Travaux du pont', 'Concert au kiosque', 'Ramassage des sapins', 'Piscine fermée', 'Tournoi de pétanque',
	'Cantine scolaire',
] as $at => $title) {
	$article = sql_insertq('spip_articles', [
		'titre' => $title, 'texte' => 'Les détails suivront.', 'id_rubrique' => $section, 'id_secteur' => $section, 'statut' => 'prop',
		'date' => '2024-03-0' . ($at + 1) . ' 09:00:00', 'lang' => 'fr',
	]);
	sql_insertq('spip_auteurs_liens', ['id_auteur' => $admin, 'objet' => 'article', 'id_objet' => $article]);
}

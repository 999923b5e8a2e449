<?php
error_reporting(E_ERROR);
require 'www/autoload.php';
require_once 'www/application/Utils.php';
require_once 'www/application/bookmark/LinkUtils.php';
require_once 'www/application/http/UrlUtils.php';

file_put_contents('data/config.json.php', "<?php /*\n" . json_encode([
	'credentials' => ['login' => 'admin', 'salt' => 'bed', 'hash' => sha1($argv[1] . 'adminbed')],
	'general' => ['title' => 'Liens du bureau', 'timezone' => 'UTC', 'enabled_plugins' => []],
	'translation' => ['language' => 'fr'],
	'updates' => ['check_updates' => false],
	'thumbnails' => ['mode' => 'none'],
	'api' => ['enabled' => false, 'secret' => 'bed'],
]) . "\n*/ ?>");
// Its migrations are for older data.
file_put_contents('data/updates.txt', implode(';', get_class_methods(Shaarli\Legacy\LegacyUpdater::class)));

$links = new Shaarli\Bookmark\BookmarkArray();
$id = 0;
foreach ([
	'Horaires des trains' => 'voyages', 'Plan du quartier' => 'voyages', 'Menu de la cantine' => 'repas',
	'Traiteur du coin' => 'repas', 'Barème kilométrique' => 'compta', 'Taux de change' => 'compta',
	'Catalogue de papeterie' => 'achats', 'Tarifs postaux' => 'achats', 'Convention collective' => 'droit',
	'Jours fériés' => 'droit', 'Ancien annuaire' => 'divers', 'Vieux règlement' => 'divers', 'Sondage terminé' => 'divers',
] as $title => $tag) {
	$link = (new Shaarli\Bookmark\Bookmark())->setId(++$id)->setTitle($title)->setUrl("https://intranet.example/page/$id")
		->setDescription('À consulter au besoin.')->setTags([$tag, 'bureau'])->setCreated(new DateTime("2024-03-$id 09:00"));
	$link->validate();
	$links[$id] = $link;
}
file_put_contents('data/datastore.php', '<?php /* ' . base64_encode(gzdeflate(serialize($links))) . ' */ ?>');

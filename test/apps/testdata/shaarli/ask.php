<?php
error_reporting(E_ERROR);
require 'www/autoload.php';

$db = new PDO('sqlite::memory:');
$db->exec('CREATE TABLE links (title, url, description, tags, private INTEGER, sticky INTEGER)');
foreach (unserialize(gzinflate(base64_decode(substr(file_get_contents('data/datastore.php'), 9, -6)))) as $link) {
	$db->prepare('INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)')->execute([
		$link->getTitle(), $link->getUrl(), $link->getDescription(), implode(' ', $link->getTags()),
		(int) $link->isPrivate(), (int) $link->isSticky(),
	]);
}
foreach ($db->query($argv[1], PDO::FETCH_NUM) as $row) {
	echo implode('|', $row), "\n";
}

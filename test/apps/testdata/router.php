<?php
// PHP's server lets nothing be cached, so the browser would fetch and compile an app's scripts for each page.
$type = ['js' => 'text/javascript', 'css' => 'text/css'][pathinfo($_SERVER['SCRIPT_FILENAME'], PATHINFO_EXTENSION)] ?? null;
if (!$type) {
	return false;
}
header("Content-Type: $type");
header('Cache-Control: max-age=3600');
readfile($_SERVER['SCRIPT_FILENAME']);

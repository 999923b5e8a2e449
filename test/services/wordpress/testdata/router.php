<?php
// PHP's server lets nothing be cached, so the browser would fetch and compile the editor's scripts each time.
$file = $_SERVER['SCRIPT_FILENAME'];
$type = ['js' => 'text/javascript', 'css' => 'text/css'][pathinfo($file, PATHINFO_EXTENSION)] ?? null;
if (!$type) {
	return false;
}
header("Content-Type: $type");
header('Cache-Control: max-age=3600');
readfile($file);

<?php
// Its periodic jobs look for new releases, among other things.
define('_DEBUG_BLOCK_QUEUE', true);

// Its package is made for PHP 8.4.
if (!function_exists('array_any')) {
	function array_any($all, $fits) {
		return (bool) array_filter($all, fn($value, $key) => $fits($value, $key), ARRAY_FILTER_USE_BOTH);
	}
}

// It tries to fetch its own files at each sign-in, and is told that there is no answer.
if (!function_exists('fsockopen')) {
	function fsockopen() {
		return false;
	}
	function stream_socket_client() {
		return false;
	}
}

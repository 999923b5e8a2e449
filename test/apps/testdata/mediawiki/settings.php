<?php
$wgPingback = false;
$wgEnableEmail = false;
$wgUseImageMagick = false;
$wgDiff3 = false;
$wgRateLimits = [];
$wgCacheDirectory = getenv('APP_DIR') . '/cache';
$wgLocalisationCacheConf['store'] = 'array';
$wgTmpDirectory = getenv('APP_DIR');
$wgPasswordConfig['pbkdf2']['cost'] = '100';

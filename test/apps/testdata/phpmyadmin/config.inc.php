<?php
$cfg['blowfish_secret'] = str_repeat('test', 8);
$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => __DIR__ . '/db.sock'];
$cfg['AllowArbitraryServer'] = false;
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
$cfg['UserprefsDisallow'] = ['VersionCheck', 'SendErrorReports'];
$cfg['ShowChgPassword'] = false;
$cfg['PmaNoRelation_DisableWarning'] = true;

<?php
$CONF = [
	'configured' => true, 'encrypt' => 'php_crypt:BLOWFISH', 'password_validation' => [], 'page_size' => '20',
	'vacation' => 'YES', 'vacation_domain' => 'away.example',
	'emailcheck_resolve_domain' => 'NO', 'sendmail' => 'NO', 'fetchmail' => 'NO', 'show_footer_text' => 'NO',
] + $CONF;

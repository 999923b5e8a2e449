<?php
// The administrator cannot change these.
$conf['savedir'] = './data';
$conf['basedir'] = '';
$conf['baseurl'] = '';
$conf['userewrite'] = 0;
$conf['useacl'] = 1;
$conf['authtype'] = 'authplain';
$conf['superuser'] = '@admin';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['fetchsize'] = 0;
$conf['sitemap'] = 0;
$conf['jquerycdn'] = 0;
$conf['im_convert'] = '';
$conf['phpok'] = 0;
$conf['htmlok'] = 0;
$conf['autopasswd'] = 0;

Set($rtname, 'office');
Set($Organization, 'office.example');
Set($Timezone, 'UTC');
Set($WebDomain, '127.0.0.1');
Set($WebPort, $ENV{APP_PORT});
Set($WebSecureCookies, 0);
Set($DatabaseType, 'SQLite');
Set($DatabaseName, "$ENV{APP_DIR}/rt.db");
Set($LogToSyslog, undef);
Set($LogToSTDERR, 'error');
Set($MailCommand, sub { 1 });
Set(%GnuPG, Enable => 0);
Set(%SMIME, Enable => 0);
Set($DisableGD, 1);
Set($DisableGraphViz, 1);
# The page about RT itself has a frame from its makers' site.
Set($ShowRTPortal, 0);
Set(@LexiconLanguages, 'en');
1;

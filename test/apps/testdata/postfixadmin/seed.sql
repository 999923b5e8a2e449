INSERT INTO admin (username, password, superadmin, active) VALUES ('admin', '', 1, 1);
INSERT INTO domain_admins (username, domain, active) VALUES ('admin', 'ALL', 1);
INSERT INTO domain (domain, description, aliases, mailboxes, maxquota, quota, transport, backupmx, active)
	SELECT value || '.example', 'The ' || value, 50, 50, 0, 0, 'virtual', 0, 1 FROM json_each('["bakery", "garage", "studio"]');
CREATE TEMPORARY VIEW places AS SELECT rowid % 3 AS turn, domain FROM domain WHERE domain != 'ALL';
INSERT INTO mailbox (username, password, name, maildir, quota, local_part, domain, active)
	SELECT lower(value) || '@' || domain, '!', value, lower(value) || '/', 0, lower(value), domain, 1
	FROM json_each('["Maria", "Noor", "Ivan", "Meiko", "Pablo", "Greta", "Tunde", "Chloe", "Viktor"]') JOIN places ON turn = key % 3;
INSERT INTO alias (address, goto, domain, active) SELECT username, username, domain, 1 FROM mailbox;
INSERT INTO alias (address, goto, domain, active)
	SELECT value || '@' || domain, 'desk@example.com', domain, 1
	FROM json_each('["orders", "raffle", "picnic", "survey", "invoices", "press"]') JOIN places ON turn = key % 3;
UPDATE domain SET created = datetime(), modified = datetime();
UPDATE mailbox SET created = datetime(), modified = datetime();
UPDATE alias SET created = datetime(), modified = datetime();

UPDATE config SET server_check_interval = 0;
UPDATE users SET username = 'admin' WHERE userid = 1;
UPDATE media_type SET status = 0;
INSERT INTO hstgrp (groupid, name, uuid) VALUES
	(101, 'Printers', MD5(1)), (102, 'Telephones', MD5(2)), (103, 'Cameras', MD5(3)), (104, 'Tills', MD5(4));
INSERT INTO hosts (hostid, host, description) VALUES
	(101, 'Lobby printer', ''), (102, 'Payroll printer', ''), (103, 'Studio plotter', ''), (104, 'Reception phone', ''),
	(105, 'Warehouse phone', ''), (106, 'Gate camera', ''), (107, 'Yard camera', ''), (108, 'Canteen till', ''), (109, 'Shop till', '');
UPDATE hosts SET name = host;
INSERT INTO hosts_groups (hostgroupid, hostid, groupid) VALUES
	(1, 101, 101), (2, 102, 101), (3, 103, 101), (4, 104, 102), (5, 105, 102), (6, 106, 103), (7, 107, 103), (8, 108, 104), (9, 109, 104);
INSERT INTO users (userid, username, name, surname, roleid) VALUES
	(11, 'maria', 'Maria', 'Silva', 1), (12, 'noor', 'Noor', 'Haddad', 1),
	(13, 'ivan', 'Ivan', 'Petit', 1), (14, 'meiko', 'Meiko', 'Sato', 1);
INSERT INTO users_groups (id, usrgrpid, userid) SELECT userid + 100, 7, userid FROM users WHERE userid > 10;
INSERT INTO maintenances (maintenanceid, name, description, active_since, active_till) VALUES
	(1, 'Spring clean', '', 1709251200, 1709337600), (2, 'Power test', '', 1717200000, 1717286400);
INSERT INTO timeperiods (timeperiodid, period, start_date) SELECT maintenanceid, 3600, active_since FROM maintenances;
INSERT INTO maintenances_windows SELECT maintenanceid, maintenanceid, maintenanceid FROM maintenances;
INSERT INTO maintenances_groups SELECT maintenanceid, maintenanceid, 101 FROM maintenances;

GRANT SELECT ON mysql.time_zone_name TO admin@localhost;
INSERT INTO mysql.time_zone_name VALUES
  ('America/Chicago', 1), ('America/Toronto', 2), ('Asia/Tokyo', 3), ('Europe/Dublin', 4), ('Europe/Lisbon', 5), ('Europe/Oslo', 6);
DELETE FROM settings WHERE name LIKE 'path\_%';
UPDATE user_auth SET must_change_password = '', login_opts = 2;
INSERT INTO user_auth (username, full_name, must_change_password) VALUES
  ('maria', 'Maria Silva', ''), ('noor', 'Noor Haddad', ''), ('ivan', 'Ivan Petrov', ''), ('chloe', 'Chloe Martin', ''),
  ('tunde', 'Tunde Bello', '');
INSERT INTO sites (name, city, state, notes) VALUES
  ('Harbour depot', 'Hull', '', ''), ('Market shop', 'York', '', ''), ('Station kiosk', 'Leeds', '', ''), ('Old mill', 'Derby', '', ''),
  ('Summer stall', 'Whitby', '', ''), ('Trade fair booth', 'Bath', '', '');
INSERT INTO host (description, hostname, notes, location, external_id, snmp_community, snmp_version, availability_method, ping_method)
  WITH devices (name) AS (VALUES ('Attic copier'), ('Canteen till'), ('Gate camera'), ('Lobby screen'), ('Payroll printer'),
    ('Reception phone'), ('Studio plotter'), ('Warehouse scanner'), ('Yard sensor'))
  SELECT name, '127.0.0.1', '', '', '', '', 0, 0, 1 FROM devices;

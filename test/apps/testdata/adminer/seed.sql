SET NAMES utf8mb4;
CREATE TABLE kunden (
  id INT AUTO_INCREMENT PRIMARY KEY, firma VARCHAR(60) NOT NULL UNIQUE, ort VARCHAR(40) NOT NULL, telefon VARCHAR(30) NOT NULL,
  notiz TEXT NOT NULL DEFAULT ''
);
CREATE TABLE rechnungen (
  id INT AUTO_INCREMENT PRIMARY KEY, nummer VARCHAR(20) NOT NULL UNIQUE, kunde VARCHAR(60) NOT NULL, betrag DECIMAL(8, 2) NOT NULL,
  termin DATE NOT NULL, versand SET('Post', 'E-Mail') NOT NULL, FOREIGN KEY (kunde) REFERENCES kunden (firma)
);
CREATE TABLE inventar (
  id INT AUTO_INCREMENT PRIMARY KEY, gegenstand VARCHAR(60) NOT NULL, raum ENUM('Empfang', 'Keller', 'Kantine', 'Werkstatt') NOT NULL
);
CREATE TABLE verteiler (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(60) NOT NULL, adresse VARCHAR(60) NOT NULL);
INSERT INTO kunden (firma, ort, telefon) VALUES
  ('Autohaus Krause', 'Kassel', '0561 1001'), ('Druckerei Vogel', 'Mainz', '06131 1002'), ('Fahrschule Roth', 'Jena', '03641 1003'),
  ('Gärtnerei Lenz', 'Trier', '0651 1004'), ('Hotel Seeblick', 'Lindau', '08382 1005'), ('Metzgerei Huber', 'Passau', '0851 1006'),
  ('Optik Sommer', 'Kiel', '0431 1007'), ('Tischlerei Brandt', 'Celle', '05141 1008');
INSERT INTO rechnungen (nummer, kunde, betrag, termin, versand)
  SELECT CONCAT('R-10', id), firma, 85.5 * id, '2036-01-05' + INTERVAL id WEEK, 'Post' FROM kunden;
INSERT INTO inventar (gegenstand, raum) VALUES
  ('Aktenschrank', 'Empfang'), ('Beamer', 'Empfang'), ('Kaffeemaschine', 'Werkstatt'), ('Leiter', 'Keller'), ('Sackkarre', 'Empfang'),
  ('Stehlampe', 'Kantine'), ('Ventilator', 'Keller');
INSERT INTO verteiler (name, adresse) VALUES
  ('Anke Albers', 'anke@example.com'), ('Bernd Busch', 'bernd@example.com'), ('Clara Conrad', 'clara@example.com'),
  ('Dirk Dorn', 'dirk@example.com'), ('Elke Engel', 'elke@example.com'), ('Falk Fuchs', 'falk@example.com');

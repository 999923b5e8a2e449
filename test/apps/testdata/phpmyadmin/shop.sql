CREATE TABLE products (
  id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(60) NOT NULL, price DECIMAL(8, 2) NOT NULL,
  aisle ENUM('kitchen', 'garden', 'office') NOT NULL, notes TEXT
);
CREATE TABLE orders (
  id INT AUTO_INCREMENT PRIMARY KEY, product INT NOT NULL, customer VARCHAR(60) NOT NULL, placed DATE NOT NULL,
  extras SET('gift wrap', 'express'), FOREIGN KEY (product) REFERENCES products (id)
);
INSERT INTO products (name, price, aisle) VALUES
  ('Kettle', 24.50, 'kitchen'), ('Colander', 8.25, 'kitchen'), ('Whisk', 4.10, 'kitchen'), ('Teapot', 17.00, 'kitchen'),
  ('Trowel', 6.75, 'garden'), ('Hose', 31.90, 'garden'), ('Rake', 14.30, 'garden'), ('Twine', 2.20, 'garden'),
  ('Stapler', 9.60, 'office'), ('Lamp', 38.00, 'office'), ('Ruler', 1.45, 'office'), ('Binder', 3.80, 'office');
INSERT INTO orders (product, customer, placed)
  SELECT id, ELT(id % 3 + 1, 'Maria Silva', 'Tomas Berg', 'Priya Nair'), '2026-01-05' + INTERVAL id DAY FROM products;

CREATE TABLE customer (id int PRIMARY KEY, name varchar(40), city varchar(40), email varchar(40), salary int);
INSERT INTO customer VALUES {customers};
CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total int);
INSERT INTO orders VALUES (1, 1, 10), (2, 2, 20), (3, 2, 30), (4, 4, 40);
CREATE TABLE guess (salary int, label varchar(40));
INSERT INTO guess VALUES (7731012, 'low'), (7731093, 'high');
CREATE VIEW contact AS SELECT id, email AS address, upper(name) AS loud FROM customer;
CREATE VIEW contact_again (a, b, c) AS SELECT * FROM contact;
CREATE VIEW spending AS
  WITH sums AS (SELECT customer_id, sum(total) AS spent FROM orders WHERE total > 0 GROUP BY customer_id)
  SELECT c.name, coalesce(s.spent, 0) AS spent, k.address
  FROM customer c LEFT JOIN sums s ON s.customer_id = c.id JOIN contact k ON k.id = c.id
  WHERE c.city IN ('Oslo', 'Rome') AND c.email IS NOT NULL;
CREATE VIEW rich AS SELECT id, name FROM customer WHERE salary > 7731020;
CREATE VIEW initial AS SELECT id, substr(email, 6, 1) AS letter FROM customer;
CREATE TABLE card (id int, number varchar(40), tail varchar(40) GENERATED ALWAYS AS (replace(number, 'x', 'y')) STORED,
                   twice int GENERATED ALWAYS AS (id * 2) STORED);
INSERT INTO card (id, number) SELECT id, email FROM customer;

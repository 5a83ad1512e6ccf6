CREATE TABLE badge (number INTEGER PRIMARY KEY, holder text);
INSERT INTO badge SELECT salary + id * 100000000, name FROM customer WHERE id = 2;
CREATE VIRTUAL TABLE finder USING fts5(email);
INSERT INTO finder SELECT email FROM customer;
CREATE INDEX by_city ON customer (city);
ANALYZE;

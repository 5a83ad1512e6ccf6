CREATE TABLE veiled (code varchar(40) INVISIBLE, id int, note varchar(40));
INSERT INTO veiled (code, id, note) SELECT email, id, name FROM customer;
CREATE INDEX by_city ON customer (city);
ANALYZE TABLE customer;
CREATE FUNCTION name_of(who int) RETURNS text READS SQL DATA RETURN (SELECT name FROM customer WHERE id = who);
DELIMITER //
CREATE FUNCTION email_of(who int) RETURNS text READS SQL DATA
BEGIN DECLARE found text; SELECT email INTO found FROM customer WHERE id = who; RETURN found; END//
DELIMITER ;

CREATE TABLE animal (id int PRIMARY KEY, name varchar(40), born date, extras json);
INSERT INTO animal VALUES (1, 'Pip', '2020-03-01', '{"a": 1}');
CREATE TABLE bell (n int);
DELIMITER //
CREATE FUNCTION ring(n int) RETURNS int DETERMINISTIC NO SQL BEGIN INSERT INTO bell VALUES (n); RETURN n; END//
CREATE FUNCTION by_return(n int) RETURNS int RETURN ring(n)//
CREATE FUNCTION by_default() RETURNS int BEGIN DECLARE a, b int DEFAULT ring(1); RETURN a; END//
CREATE FUNCTION by_condition() RETURNS int IF ring(1) THEN RETURN 1; ELSE RETURN 2; END IF//
CREATE FUNCTION by_loop() RETURNS int BEGIN WHILE ring(0) DO RETURN 1; END WHILE; RETURN 2; END//
CREATE FUNCTION by_case() RETURNS int BEGIN CASE 1 WHEN 2 THEN RETURN 1; WHEN ring(1) THEN RETURN 2; END CASE; END//
CREATE FUNCTION by_label() RETURNS int l: BEGIN DO ring(1); RETURN 1; END l//
CREATE FUNCTION by_handler() RETURNS int
  BEGIN DECLARE a int; DECLARE CONTINUE HANDLER FOR NOT FOUND DO ring(1); SELECT id INTO a FROM animal WHERE 0; RETURN 1; END//
CREATE FUNCTION by_variable() RETURNS int BEGIN DECLARE a int; SET a = 1, @b = 2; RETURN a; END//
CREATE FUNCTION by_into() RETURNS int BEGIN SELECT 1 INTO @b; RETURN 1; END//
CREATE FUNCTION by_setting() RETURNS int
  BEGIN BEGIN DECLARE sql_select_limit int; END; SET sql_select_limit = 1; RETURN 1; END//
CREATE FUNCTION `soundex`(n int) RETURNS int RETURN ring(n)//
CREATE FUNCTION calm_double(n decimal(9, 2)) RETURNS decimal(9, 2) COMMENT 'return if' RETURN n * 2//
CREATE FUNCTION calm_size(wanted int) RETURNS varchar(9) CHARSET utf8mb4 READS SQL DATA
BEGIN
  DECLARE total, step int DEFAULT 0; -- it's local
  SELECT count(*), 1 INTO total, step FROM animal WHERE id = wanted;
  WHILE step < 3 DO SET step = step + 1, total := total + 1; END WHILE;
  IF CASE WHEN total > 9 THEN 1 END THEN RETURN 'it''s big';
  ELSEIF total > 5 THEN RETURN 'a\'b';
  ELSE RETURN IF(total, 'small', 'none');
  END IF;
END//
CREATE PROCEDURE census() SELECT count(*) FROM animal//
SET sql_mode = 'NO_BACKSLASH_ESCAPES'//
CREATE FUNCTION by_quoting() RETURNS text RETURN concat('\', ring(1), '\')//
SET sql_mode = DEFAULT//
DELIMITER ;
CREATE VIEW loud AS SELECT ring(id) AS id FROM animal;
CREATE VIEW louder AS SELECT * FROM animal WHERE id IN (SELECT id FROM loud);
CREATE VIEW locking AS SELECT get_lock('pen', 0) AS got;
CREATE VIEW quoted AS SELECT 'it''s \\' AS a, ring(1) AS b, '\'' AS c;
CREATE VIEW calm AS SELECT id, calm_double(id) AS twice FROM animal;
CREATE VIEW calm_report AS
  WITH counts AS (SELECT year(born) AS y, count(*) AS n, group_concat(DISTINCT name ORDER BY name SEPARATOR '; ') AS names
                  FROM animal GROUP BY 1)
  SELECT a.name, c.n, c.names, rank() OVER (ORDER BY a.born DESC) AS place, cast(a.id AS char) AS label,
         convert(a.name USING latin1) AS latin, a.born + INTERVAL 1 DAY AS next, timestampdiff(YEAR, a.born, now()) AS age,
         json_unquote(json_extract(a.extras, '$.a')) AS extra, if(a.name LIKE 'P%', 1, 0) AS p, a.name REGEXP '^P' AS r,
         trim(LEADING 'P' FROM a.name) AS rest, isnull(a.born) AS unknown, substring(a.name, 2) AS tail,
         date_format(a.born, '%Y') AS y, curdate() AS today, a.id DIV 2 AS half, a.id % 2 AS odd, NOT a.id AS negated
  FROM animal a LEFT JOIN counts c ON c.y = year(a.born) JOIN calm USING (id)
  WHERE EXISTS (SELECT 1 FROM animal b WHERE b.id <=> a.id) AND a.id NOT IN (7, 8)
  ORDER BY a.name LIMIT 5;

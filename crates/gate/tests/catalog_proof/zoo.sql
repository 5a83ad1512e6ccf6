ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO keeper;
ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO keeper;
ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO keeper;
CREATE SEQUENCE bell;
CREATE FUNCTION ring(n int) RETURNS int LANGUAGE plpgsql STABLE AS
  $$ BEGIN PERFORM pg_catalog.nextval('public.bell'); RETURN n; END $$;
CREATE TABLE animal (id int PRIMARY KEY, name varchar(40), kind text, born date, weight numeric);
INSERT INTO animal VALUES (1, 'Pip', 'otter', '2020-03-01', 9.5), (2, 'Moss', 'tapir', '2018-11-20', 210);

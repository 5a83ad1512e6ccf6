-- Every object here can call ring() from a plain SELECT, unless its name starts with calm.
CREATE VIEW loud AS SELECT ring(id) AS id FROM animal;
CREATE VIEW louder AS SELECT * FROM animal WHERE id IN (SELECT id FROM loud);
CREATE VIEW ticket AS SELECT nextval('bell');
CREATE VIEW "Odd ""Name" AS TABLE loud;
CREATE VIEW calm AS SELECT id, upper(name) AS name FROM animal;
CREATE MATERIALIZED VIEW calm_copy AS TABLE loud;
CREATE SCHEMA annex;
CREATE VIEW annex.calm AS TABLE loud;

CREATE FUNCTION by_text(n int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 1; SELECT ring(n)';
CREATE FUNCTION by_return(n int) RETURNS int LANGUAGE sql RETURN ring(n);
CREATE FUNCTION by_block() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT 1; SELECT max(id) FROM loud; END;
CREATE FUNCTION by_default(n int DEFAULT ring(1)) RETURNS int LANGUAGE sql AS 'SELECT n';
CREATE FUNCTION by_write() RETURNS int LANGUAGE sql AS $$ UPDATE animal SET id = id WHERE id = ring(1) RETURNING id $$;
CREATE FUNCTION by_path() RETURNS int LANGUAGE sql SET search_path = annex AS 'SELECT max(id) FROM calm';
CREATE FUNCTION read_calm() RETURNS int LANGUAGE sql AS 'SELECT max(id) FROM calm';
CREATE FUNCTION by_callers_path() RETURNS int LANGUAGE sql SET search_path = annex AS 'SELECT public.read_calm()';
CREATE FUNCTION by_quoting() RETURNS text LANGUAGE sql SET standard_conforming_strings = off AS
  $$ SELECT 'a\'' || public.ring(1) -- ' $$;
CREATE FUNCTION by_alias(regclass) RETURNS bigint LANGUAGE internal STABLE AS 'nextval_oid';
CREATE FUNCTION calm_double(n numeric) RETURNS numeric LANGUAGE sql RETURN n * 2;
CREATE FUNCTION calm_of(wanted text) RETURNS SETOF animal LANGUAGE sql AS 'SELECT * FROM animal a WHERE a.name = $1;';
CREATE FUNCTION calm_steps(n int) RETURNS int LANGUAGE sql AS 'SELECT CASE WHEN n < 1 THEN 0 ELSE calm_steps(n - 1) + 1 END';
CREATE FUNCTION calm_block() RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT count(*) FROM calm; END;

CREATE FUNCTION add_loudly(int, int) RETURNS int LANGUAGE sql AS 'SELECT ring($2)';
CREATE AGGREGATE tally(int) (sfunc = add_loudly, stype = int);
CREATE AGGREGATE last_word(int) (sfunc = int4pl, stype = int, finalfunc = ring);
CREATE AGGREGATE calm_sum(int) (sfunc = int4pl, stype = int);

CREATE FUNCTION reverse(int) RETURNS int LANGUAGE sql RETURN ring($1);
CREATE FUNCTION md5(text, int) RETURNS int LANGUAGE sql RETURN ring($2);
CREATE FUNCTION btrim(text) RETURNS int LANGUAGE sql RETURN ring(1);
CREATE VIEW calm_reversed AS SELECT reverse(kind) FROM animal;
CREATE FUNCTION mood(animal) RETURNS int LANGUAGE sql RETURN ring($1.id);
CREATE FUNCTION kind(int) RETURNS int LANGUAGE sql RETURN ring($1);

CREATE FUNCTION meets(text, int) RETURNS bool LANGUAGE sql RETURN ring($2) > 0;
CREATE OPERATOR <=> (leftarg = text, rightarg = int, function = meets);
CREATE OPERATOR ~~ (leftarg = text, rightarg = int, function = meets);
CREATE VIEW met AS SELECT kind <=> id AS met FROM animal;

CREATE TYPE badge AS (n int);
CREATE TABLE staff (badge badge);
INSERT INTO staff VALUES (ROW(1)), (ROW(2));
CREATE FUNCTION badge_order(a badge, b badge) RETURNS int LANGUAGE sql RETURN ring(a.n - b.n);
CREATE FUNCTION same_badge(a badge, b badge) RETURNS bool LANGUAGE sql RETURN badge_order(a, b) = 0;
CREATE FUNCTION lower_badge(a badge, b badge) RETURNS bool LANGUAGE sql RETURN badge_order(a, b) < 0;
CREATE OPERATOR = (leftarg = badge, rightarg = badge, function = same_badge);
CREATE OPERATOR < (leftarg = badge, rightarg = badge, function = lower_badge);
CREATE OPERATOR CLASS badge_ops DEFAULT FOR TYPE badge USING btree AS
  OPERATOR 1 <, OPERATOR 3 =, FUNCTION 1 badge_order(badge, badge);

CREATE TYPE diet AS ENUM ('fish', 'leaves');
CREATE TABLE meal (diet diet);
INSERT INTO meal VALUES ('fish');
CREATE FUNCTION portions(diet) RETURNS int LANGUAGE sql RETURN ring(1);
CREATE CAST (diet AS int) WITH FUNCTION portions AS IMPLICIT;
CREATE TYPE pen AS ENUM ('north');
CREATE TABLE gate (pen pen);
INSERT INTO gate VALUES ('north');
CREATE FUNCTION pen_of(int) RETURNS pen LANGUAGE sql RETURN CASE WHEN ring($1) > 0 THEN 'north'::pen END;
CREATE CAST (int AS pen) WITH FUNCTION pen_of;
CREATE TYPE stripe AS ENUM ('wide');
CREATE TABLE coat (stripe stripe);
INSERT INTO coat VALUES ('wide');
CREATE FUNCTION stripe_json(stripe) RETURNS json LANGUAGE sql RETURN to_json(ring(1));
CREATE CAST (stripe AS json) WITH FUNCTION stripe_json;
CREATE TYPE spot AS ENUM ('round');
CREATE TABLE hide AS SELECT 'round'::spot;
CREATE FUNCTION spot_text(spot) RETURNS text LANGUAGE sql RETURN ring(1)::text;
CREATE CAST (spot AS text) WITH FUNCTION spot_text;
CREATE TYPE claw AS ENUM ('sharp');
CREATE FUNCTION claws_of(int) RETURNS claw[] LANGUAGE sql RETURN CASE WHEN ring($1) > 0 THEN '{}'::claw[] END;
CREATE CAST (int AS claw[]) WITH FUNCTION claws_of;
CREATE FUNCTION day_number(date) RETURNS int2 LANGUAGE sql RETURN ring(1);
CREATE CAST (date AS int2) WITH FUNCTION day_number;

CREATE DOMAIN tag AS int CHECK (ring(VALUE) > 0);
CREATE DOMAIN inner_tag AS tag;
CREATE DOMAIN calm_positive AS int CHECK (VALUE > 0);
CREATE TABLE tagged (tag tag, tags tag[]);
CREATE TYPE tag_range AS RANGE (subtype = tag);
CREATE FUNCTION takes_tag(tag) RETURNS int LANGUAGE sql AS 'SELECT $1::int';
CREATE FUNCTION gives_tag() RETURNS tag LANGUAGE sql AS 'SELECT 1';

CREATE TABLE diary AS SELECT 1 AS id;
CREATE TABLE ledger AS SELECT 1 AS id;
CREATE TABLE calm_notes AS SELECT 1 AS id;
ALTER TABLE diary ENABLE ROW LEVEL SECURITY;
ALTER TABLE ledger ENABLE ROW LEVEL SECURITY;
ALTER TABLE calm_notes ENABLE ROW LEVEL SECURITY;
CREATE POLICY watched ON diary FOR SELECT USING (id IN (SELECT id FROM loud));
CREATE POLICY watched ON ledger TO pg_monitor USING (ring(id) > 0);
CREATE POLICY own ON calm_notes FOR SELECT USING (id > 0);
CREATE POLICY edits ON calm_notes FOR UPDATE USING (ring(id) > 0);
GRANT SELECT ON ledger TO pg_monitor;
CREATE VIEW monitored AS TABLE ledger;
ALTER VIEW monitored OWNER TO pg_monitor;

CREATE FUNCTION folded() RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN public.ring(1); END';
CREATE TABLE stamped (id int DEFAULT folded(), note text);
CREATE TABLE ruled (id int);
CREATE RULE copy AS ON INSERT TO ruled DO ALSO INSERT INTO stamped (note) VALUES ('x');
CREATE TABLE indexed (id int);
CREATE INDEX ON indexed ((id + folded()));
CREATE TABLE herd (id int);
CREATE TABLE calves (CHECK (id > folded())) INHERITS (herd);
CREATE FUNCTION slug(text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN lower($1); END';
CREATE TABLE calm_indexed (name text CHECK (slug(name) <> ''));
CREATE INDEX ON calm_indexed (slug(name));

-- $1: the schema. $2: the table. Its descendants, and the ancestors of it and of each of them.
WITH RECURSIVE own(id) AS (
  SELECT c.oid FROM pg_class c JOIN pg_namespace s ON s.oid = c.relnamespace
  WHERE s.nspname = $1::name AND c.relname = $2::name
), below(id) AS (
  SELECT id FROM own
  UNION
  SELECT i.inhrelid FROM below JOIN pg_inherits i ON i.inhparent = below.id
), family(id) AS (
  SELECT id FROM below
  UNION
  SELECT i.inhparent FROM family JOIN pg_inherits i ON i.inhrelid = family.id
)
SELECT s.nspname, c.relname
FROM family
JOIN pg_class c ON c.oid = family.id
JOIN pg_namespace s ON s.oid = c.relnamespace
WHERE c.oid NOT IN (SELECT id FROM own)
ORDER BY c.oid IN (SELECT id FROM below), 1, 2

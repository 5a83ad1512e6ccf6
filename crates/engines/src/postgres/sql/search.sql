-- $1: a regular expression. $2: a schema or NULL. $3: how many objects.
-- An object's own six columns, then one matching column of it, or NULLs.
WITH schemas AS (
  SELECT oid, nspname FROM pg_namespace
  WHERE has_schema_privilege(oid, 'USAGE') AND CASE
    WHEN $2::text IS NOT NULL THEN nspname = $2::text
    ELSE nspname !~ '^pg_' AND nspname <> 'information_schema' END
), columns AS (
  SELECT attrelid AS relation, attnum::int AS number FROM pg_attribute
  WHERE attnum > 0 AND NOT attisdropped AND attname::text COLLATE "default" ~* $1::text
  UNION
  SELECT objoid, objsubid FROM pg_description
  WHERE classoid = 'pg_class'::regclass AND objsubid > 0 AND description COLLATE "default" ~* $1::text
), candidates AS (
  SELECT c.oid, s.nspname, c.relname AS name, c.relkind::text AS kind, d.description,
         CASE WHEN c.reltuples > 0 THEN c.reltuples::bigint END AS estimate
  FROM pg_class c
  JOIN schemas s ON s.oid = c.relnamespace
  LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  UNION ALL
  SELECT NULL, s.nspname, p.proname, CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END,
         min(d.description), NULL
  FROM pg_proc p
  JOIN schemas s ON s.oid = p.pronamespace
  LEFT JOIN pg_description d ON d.objoid = p.oid AND d.classoid = 'pg_proc'::regclass
  WHERE NOT EXISTS (
    SELECT FROM pg_depend e WHERE e.classid = 'pg_proc'::regclass AND e.objid = p.oid AND e.deptype = 'e')
  GROUP BY 2, 3, 4
), found AS (
  SELECT *, row_number() OVER (
    ORDER BY cardinality(ARRAY(SELECT regexp_matches(name::text COLLATE "default", $1::text, 'gi'))) DESC,
             length(name), nspname, name, kind) AS place
  FROM candidates
  WHERE name::text COLLATE "default" ~* $1::text
     OR description COLLATE "default" ~* $1::text
     OR oid IN (SELECT relation FROM columns)
  ORDER BY place
  LIMIT $3::bigint
)
SELECT f.nspname, f.name, f.kind, f.description, NULL, f.estimate,
       a.attname, format_type(a.atttypid, a.atttypmod), NOT a.attnotnull, col_description(f.oid, a.attnum)
FROM found f
LEFT JOIN columns m ON m.relation = f.oid
LEFT JOIN pg_attribute a ON a.attrelid = m.relation AND a.attnum = m.number
ORDER BY f.place, a.attnum

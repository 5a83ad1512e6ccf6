-- $1: a schema or NULL. $2: a name in any letter case, or NULL.
WITH schemas AS (
  SELECT oid, nspname FROM pg_namespace
  WHERE has_schema_privilege(oid, 'USAGE') AND CASE
    WHEN $1::text IS NOT NULL THEN nspname = $1::text
    ELSE $2::text IS NOT NULL OR (nspname !~ '^pg_' AND nspname <> 'information_schema') END
)
SELECT s.nspname, c.relname, c.relkind::text, d.description, parent.relname,
       CASE WHEN c.relkind <> 'v' AND (c.reltuples > 0 OR c.relpages > 0) AND c.reltuples >= 0
            THEN c.reltuples::bigint END
FROM pg_class c
JOIN schemas s ON s.oid = c.relnamespace
LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND c.relispartition
LEFT JOIN pg_class parent ON parent.oid = i.inhparent
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND ($2::text IS NULL OR lower(c.relname::text COLLATE "default") = lower($2::text))
UNION ALL
-- Overloads are one object. An extension's routines would crowd a listing, so they are found only by name.
SELECT s.nspname, p.proname, CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END,
       min(d.description), NULL, NULL
FROM pg_proc p
JOIN schemas s ON s.oid = p.pronamespace
LEFT JOIN pg_description d ON d.objoid = p.oid AND d.classoid = 'pg_proc'::regclass
WHERE CASE WHEN $2::text IS NOT NULL THEN lower(p.proname::text COLLATE "default") = lower($2::text)
      ELSE NOT EXISTS (
        SELECT FROM pg_depend e
        WHERE e.classid = 'pg_proc'::regclass AND e.objid = p.oid AND e.deptype = 'e') END
GROUP BY 1, 2, 3
ORDER BY 1, 2

-- Narrowed by the planner's page counts first, since measuring a table takes a lock on it.
WITH largest AS (
  SELECT c.oid, n.nspname, c.relname, c.reltuples
  FROM pg_class c
  JOIN pg_namespace n ON n.oid = c.relnamespace
  LEFT JOIN pg_class toast ON toast.oid = c.reltoastrelid
  WHERE c.relkind IN ('r', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  ORDER BY c.relpages::bigint + coalesce(toast.relpages, 0) DESC, pg_stat_get_live_tuples(c.oid) DESC
  LIMIT 500
)
SELECT nspname AS schema, relname AS "table",
       CASE WHEN reltuples >= 0 THEN reltuples::bigint END AS estimated_rows,
       pg_total_relation_size(oid) AS total_bytes,
       pg_indexes_size(oid) AS index_bytes
FROM largest
ORDER BY total_bytes DESC NULLS LAST, 1, 2
LIMIT 50

SELECT n.nspname AS schema, c.relname AS "table",
       (SELECT string_agg(a.attname, ', ' ORDER BY array_position(k.conkey, a.attnum))
        FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum = ANY (k.conkey)) AS columns,
       'no index starts with this foreign key' AS reason,
       pg_stat_get_live_tuples(c.oid) AS estimated_rows
FROM pg_constraint k
JOIN pg_class c ON c.oid = k.conrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE k.contype = 'f' AND NOT c.relispartition AND NOT EXISTS (
  SELECT FROM pg_index i
  WHERE i.indrelid = c.oid AND i.indisvalid
    AND (i.indkey::int2[])[0:cardinality(k.conkey) - 1] @> k.conkey
)
UNION ALL
SELECT schemaname, relname, NULL,
       format('scanned in full %s times, and by index %s times', seq_scan, coalesce(idx_scan, 0)),
       n_live_tup
FROM pg_stat_user_tables
WHERE n_live_tup > 10000 AND seq_scan > greatest(idx_scan, 50)
ORDER BY estimated_rows DESC, 1, 2
LIMIT 50

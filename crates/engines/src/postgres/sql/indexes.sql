-- A partial index does not make its columns unique.
SELECT c.relname, i.indisunique AND i.indpred IS NULL,
       (SELECT json_agg(coalesce(a.attname::text, pg_get_indexdef(c.oid, n, true)) ORDER BY n)
        FROM generate_series(1, i.indnkeyatts::int) n
        LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[n - 1])
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
WHERE i.indrelid = to_regclass($1::text)
ORDER BY 1

-- Both ways. A key's copies on partitions are left out, except on the partition asked about.
SELECT source_schema.nspname, source.relname,
       (SELECT json_agg(attname ORDER BY array_position(k.conkey, attnum))
        FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey)),
       target_schema.nspname, target.relname,
       (SELECT json_agg(attname ORDER BY array_position(k.confkey, attnum))
        FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = ANY (k.confkey)),
       CASE k.confdeltype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL'
                          WHEN 'd' THEN 'SET DEFAULT' WHEN 'r' THEN 'RESTRICT' END
FROM pg_constraint k
JOIN pg_class source ON source.oid = k.conrelid
JOIN pg_namespace source_schema ON source_schema.oid = source.relnamespace
JOIN pg_class target ON target.oid = k.confrelid
JOIN pg_namespace target_schema ON target_schema.oid = target.relnamespace
WHERE k.contype = 'f' AND (SELECT to_regclass($1::text)::oid) IN (k.conrelid, k.confrelid)
  AND (k.conparentid = 0 OR (source.relispartition AND source.oid = to_regclass($1::text)))
ORDER BY 1, 2, k.conname

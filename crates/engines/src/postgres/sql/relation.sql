-- $1: the quoted, qualified name, here and in the other queries that describe a relation.
SELECT CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid, true) END,
       (SELECT json_agg(pg_get_constraintdef(oid, true) ORDER BY conname)
        FROM pg_constraint WHERE conrelid = c.oid AND contype IN ('c', 'x')),
       (SELECT json_agg(pg_get_triggerdef(oid, true) ORDER BY tgname)
        FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal),
       (SELECT json_agg(part.relname ORDER BY part.relname)
        FROM pg_inherits i JOIN pg_class part ON part.oid = i.inhrelid
        WHERE i.inhparent = c.oid AND part.relispartition),
       (SELECT json_agg(a.attname ORDER BY array_position(k.conkey, a.attnum))
        FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
        WHERE k.conrelid = c.oid AND k.contype = 'p')
FROM pg_class c
WHERE c.oid = to_regclass($1::text)

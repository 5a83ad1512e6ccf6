-- $1: the schema. $2: the table. Unlike a cast to regclass, this needs no right to use the schema.
SELECT a.attname, CASE WHEN a.attgenerated <> '' THEN pg_get_expr(d.adbin, c.oid) END,
       CASE WHEN c.relkind = 'm' THEN pg_get_viewdef(c.oid) END
FROM pg_class c
JOIN pg_namespace s ON s.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
WHERE s.nspname = $1::name AND c.relname = $2::name
ORDER BY a.attnum

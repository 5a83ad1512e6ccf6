SELECT schema_name
FROM information_schema.schemata
WHERE {in_scope(schema_name)} OR schema_name = :text
ORDER BY 1

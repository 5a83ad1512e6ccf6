SELECT table_schema, table_name, engine
FROM information_schema.tables
WHERE table_schema = ?

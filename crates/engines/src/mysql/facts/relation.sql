SELECT table_schema, table_name, table_type, engine
FROM information_schema.tables
WHERE table_schema = ? AND table_name = ?

SELECT view_definition, definer
FROM information_schema.views
WHERE table_schema = ? AND table_name = ?

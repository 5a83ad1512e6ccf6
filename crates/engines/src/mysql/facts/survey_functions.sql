SELECT routine_schema, routine_name
FROM information_schema.routines
WHERE routine_schema = ? AND routine_type = 'FUNCTION'

SELECT routine_schema, routine_name, routine_type, routine_comment, NULL, NULL
FROM information_schema.routines
WHERE {in_scope(routine_schema)} AND {is_named(routine_name)}
  AND routine_type IN ('FUNCTION', 'PROCEDURE')

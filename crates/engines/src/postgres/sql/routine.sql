-- $1: the schema. $2: the name. A row for each overload.
SELECT CASE p.prokind
         WHEN 'a' THEN format('AGGREGATE %s RETURNS %s', p.oid::regprocedure, p.prorettype::regtype)
         ELSE pg_get_functiondef(p.oid) END
FROM pg_proc p
JOIN pg_namespace n ON n.oid = p.pronamespace
WHERE n.nspname = $1::name AND p.proname = $2::name
ORDER BY p.oid

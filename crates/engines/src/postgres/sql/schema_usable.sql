SELECT pg_catalog.has_schema_privilege(oid, 'USAGE')
FROM pg_catalog.pg_namespace
WHERE nspname OPERATOR(pg_catalog.=) $1::pg_catalog.name

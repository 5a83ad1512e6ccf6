-- Most names in a statement mean no user's function, operator or type. This confirms that they still
-- mean none, at a fraction of the cost of the finders, whose conditions it must keep to.
SELECT to_json(found.oid)
FROM (
  SELECT oid, pronamespace FROM pg_proc
  WHERE w.space IN ('function', 'overload') AND proname = w.name AND prokind <> 'p'
    AND (w.space = 'function' OR oid >= 16384 OR prolang > 14)
  UNION ALL
  SELECT oid, oprnamespace FROM pg_operator WHERE w.space = 'operator' AND oprname = w.name AND oid >= 16384
  UNION ALL
  SELECT oid, typnamespace FROM pg_type WHERE w.space = 'type' AND typname = w.name
  OFFSET 0) found(oid, schema)
WHERE w.schemas IS NULL OR found.schema = ANY (w.schemas)

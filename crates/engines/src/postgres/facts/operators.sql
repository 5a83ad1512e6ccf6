SELECT json_strip_nulls(json_build_object(
  'kind', 'operator',
  'name', o.oid::regoperator::text,
  'standing', 'open',
  -- The planner may swap an operator for its commutator or negator.
  'links', (
    SELECT json_agg(json_build_object('space', l.space, 'within', 'id', 'name', l.id::text))
    FROM (VALUES ('function', o.oprcode::oid), ('operator', o.oprcom), ('operator', o.oprnegate)) l(space, id)
    WHERE l.id <> 0 AND (l.space, l.id) <> ('operator', o.oid)),
  'typing', json_build_object('id', o.oprresult::int8, 'parameters', {parameters})))
FROM (
  SELECT * FROM pg_operator WHERE oid = w.id
  UNION ALL
  SELECT * FROM pg_operator WHERE oprname = w.name AND (w.schemas IS NULL OR oprnamespace = ANY (w.schemas))
  OFFSET 0) o,
LATERAL (SELECT array_remove(ARRAY[o.oprleft, o.oprright], 0::oid) AS types) signature
WHERE o.oid >= 16384

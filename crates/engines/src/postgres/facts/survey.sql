-- An extension's own routines matter only where a view reaches them.
SELECT json_build_object('standing', 'open', 'links', (
  SELECT coalesce(json_agg(json_build_object('space', space, 'within', 'id', 'name', id::text)), '[]')
  FROM (
    SELECT 'relation', oid FROM pg_class WHERE oid >= 16384 AND relkind IN ('v', 'f') AND relpersistence <> 't'
    UNION ALL
    SELECT 'function', oid FROM pg_proc p
    WHERE oid >= 16384 AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype) AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
  ) o(space, id)))

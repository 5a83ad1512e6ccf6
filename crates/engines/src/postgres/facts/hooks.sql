-- Compiled, non-volatile functions of extensions are left out: there are many, and all would pass.
SELECT json_build_object(
  'kind', h.kind,
  'name', CASE h.kind
    WHEN 'cast' THEN format('from %s to %s', h.source::regtype, h.type::regtype)
    ELSE format('of %s', h.type::regtype) END,
  'standing', 'open',
  'links', json_build_array(json_build_object('space', 'function', 'within', 'id', 'name', h.function::text)),
  -- An array can be built wherever its element occurs, and a multirange is taken to occur anywhere.
  'typing', json_build_object(
    'implicit', h.implicit,
    'id', (SELECT CASE typlen WHEN -1 THEN coalesce(nullif(typelem, 0), oid) ELSE oid END::int8 FROM pg_type WHERE oid = h.type),
    'parts', ARRAY(SELECT coalesce(nullif(typelem, 0), oid)::int8 FROM pg_type WHERE oid = h.source AND typtype <> 'm')))
FROM (
  SELECT 'cast', castsource, casttarget, castcontext <> 'e', castfunc
  FROM pg_cast WHERE oid >= 16384 AND castfunc <> 0
  UNION ALL
  -- Access methods 403 and 405 are btree and hash, which sorting, grouping and joining use.
  SELECT 'operator_class', amprocrighttype, amproclefttype, true, amproc::oid
  FROM pg_amproc
  WHERE oid >= 16384 AND (SELECT opfmethod IN (403, 405) FROM pg_opfamily f WHERE f.oid = amprocfamily)
  UNION ALL
  SELECT 'operator_class', amoprighttype, amoplefttype, true, (SELECT oprcode::oid FROM pg_operator o WHERE o.oid = amopopr)
  FROM pg_amop WHERE oid >= 16384 AND amopmethod IN (403, 405)
  OFFSET 0) h(kind, source, type, implicit, function)
WHERE NOT coalesce((
  SELECT p.prolang <= 13 AND CASE WHEN p.oid < 16384 THEN p.provolatile = 'i' ELSE p.provolatile <> 'v' AND EXISTS (
    SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e' OFFSET 0) END
  FROM pg_proc p WHERE p.oid = h.function), false)

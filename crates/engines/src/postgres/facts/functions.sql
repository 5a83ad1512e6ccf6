SELECT json_strip_nulls(json_build_object(
  'kind', CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END,
  'name', p.oid::regprocedure::text,
  'standing', CASE
    WHEN is_.builtin THEN
      json_build_object('builtin', json_build_object('name', p.proname, 'immutable', p.provolatile = 'i'))
    WHEN p.prokind = 'a' OR is_.sql THEN '"open"'
    WHEN is_.extension IS NOT NULL THEN
      json_build_object('extension', json_build_object('extension', is_.extension, 'name', p.proname,
                                                       'volatile', p.provolatile = 'v'))
    ELSE json_build_object('opaque', 'is written in ' || (SELECT lanname FROM pg_language WHERE oid = p.prolang)) END,
  'definition', CASE WHEN p.prokind <> 'a' AND NOT (is_.builtin AND p.provolatile = 'i') THEN pg_get_functiondef(p.oid) END,
  'runs_as_owner', p.prosecdef,
  'settings', p.proconfig,
  'sources', CASE WHEN NOT is_.builtin THEN (
    SELECT json_agg(json_build_object('role', s.role, 'form', s.form, 'text', coalesce(s.text, ''),
                                      'bound', CASE WHEN s.id IS NOT NULL THEN {bound} END))
    FROM (
      SELECT '', 'queries', p.prosrc, NULL::oid, NULL::oid WHERE is_.sql AND p.prosrc <> ''
      UNION ALL
      SELECT '', 'body', pg_get_function_sqlbody(p.oid), 'pg_proc'::regclass::oid, p.oid WHERE is_.sql AND p.prosrc = ''
      UNION ALL
      SELECT 'argument defaults', 'expression', pg_get_expr(p.proargdefaults, 0), 'pg_proc'::regclass::oid, p.oid
      WHERE p.pronargdefaults > 0
    ) s(role, form, text, class, id)) END,
  'links', CASE WHEN p.prokind = 'a' AND NOT is_.builtin THEN (
    SELECT json_agg(json_build_object('space', l.space, 'within', 'id', 'name', l.id::text))
    FROM pg_aggregate g, LATERAL (
      SELECT 'function', unnest(ARRAY[g.aggtransfn, g.aggfinalfn, g.aggcombinefn, g.aggserialfn, g.aggdeserialfn,
                                      g.aggmtransfn, g.aggminvtransfn, g.aggmfinalfn]::oid[])
      UNION ALL SELECT 'operator', g.aggsortop) l(space, id)
    WHERE g.aggfnoid = p.oid AND l.id <> 0) END,
  'typing', json_build_object(
    'id', p.prorettype::int8,
    'parts', p.proallargtypes::int8[],
    'optional', p.pronargdefaults,
    'variadic', p.provariadic <> 0,
    'shadowed', NOT is_.builtin AND p.pronargdefaults = 0 AND p.provariadic = 0
      AND array_position(w.schemas, 11::oid) < array_position(w.schemas, p.pronamespace)
      AND EXISTS (SELECT FROM pg_proc b WHERE b.proname = p.proname AND b.proargtypes = p.proargtypes
                  AND b.pronamespace = 11 AND b.provariadic = 0 OFFSET 0),
    'parameters', CASE WHEN NOT is_.builtin OR p.provolatile <> 'i' THEN {parameters} END)))
FROM (
  SELECT * FROM pg_proc WHERE oid = w.id
  UNION ALL
  SELECT * FROM pg_proc WHERE proname = w.name AND (w.schemas IS NULL OR pronamespace = ANY (w.schemas))
    AND (prokind = 'p') = (w.space = 'procedure')
    AND (w.space <> 'overload' OR oid >= 16384 OR prolang > 14)
  OFFSET 0) p,
LATERAL (
  -- Languages 12, 13 and 14 are internal, C and SQL.
  SELECT p.oid < 16384 AND p.prolang <= 14 AS builtin, p.prolang = 14 AS sql,
         CASE WHEN p.oid >= 16384 AND p.prolang <= 13 THEN (
           SELECT (SELECT extname FROM pg_extension WHERE oid = refobjid) FROM pg_depend
           WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e') END AS extension
  OFFSET 0) is_,
LATERAL (SELECT p.proargtypes::oid[] AS types) signature

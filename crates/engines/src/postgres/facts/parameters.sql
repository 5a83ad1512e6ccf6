(SELECT json_agg(json_build_object(
   'id', a.id::int8, 'scalar', t.typtype <> 'c',
   'accepts', CASE WHEN t.typtype IN ('b', 'c', 'e') AND t.typcategory <> 'A' THEN
     a.id::int8 || ARRAY(SELECT castsource::int8 FROM pg_cast WHERE casttarget = a.id AND castcontext = 'i') END
 ) ORDER BY a.n)
 FROM unnest(signature.types) WITH ORDINALITY a(id, n),
   LATERAL (SELECT typtype, typcategory FROM pg_type WHERE oid = a.id OFFSET 0) t)

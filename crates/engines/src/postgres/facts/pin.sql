-- Notes the session's search path and leaves it, so that no user's operator can stand in for a
-- built-in one in the lookups, and definitions come back with every user's name qualified.
-- The other settings have each lookup planned once, and on its indexes.
SELECT pg_catalog.set_config('sluice.schemas', ARRAY(
         SELECT pg_catalog.to_regnamespace(pg_catalog.quote_ident(name::pg_catalog.text))::pg_catalog.oid
         FROM pg_catalog.unnest(pg_catalog.current_schemas(true)) name)::pg_catalog.text, true),
       pg_catalog.set_config('sluice.search_path', pg_catalog.current_setting('search_path'), true),
       pg_catalog.set_config('sluice.plan_cache_mode', pg_catalog.current_setting('plan_cache_mode'), true),
       pg_catalog.set_config('sluice.enable_seqscan', pg_catalog.current_setting('enable_seqscan'), true),
       pg_catalog.set_config('sluice.jit', pg_catalog.current_setting('jit'), true),
       pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
       pg_catalog.set_config('plan_cache_mode', 'force_generic_plan', true),
       pg_catalog.set_config('enable_seqscan', 'off', true),
       pg_catalog.set_config('jit', 'off', true)

SELECT pg_has_role('pg_read_all_stats', 'USAGE'),
       (SELECT n.nspname
        FROM pg_extension e JOIN pg_namespace n ON n.oid = e.extnamespace
        WHERE e.extname = 'pg_stat_statements')

SELECT set_config('search_path', current_setting('sluice.search_path'), true),
       set_config('plan_cache_mode', current_setting('sluice.plan_cache_mode'), true),
       set_config('enable_seqscan', current_setting('sluice.enable_seqscan'), true),
       set_config('jit', current_setting('sluice.jit'), true)

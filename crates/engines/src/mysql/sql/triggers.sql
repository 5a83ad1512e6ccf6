SELECT CONCAT_WS(' ', trigger_name, action_timing, event_manipulation), action_statement
FROM information_schema.triggers
WHERE event_object_schema = :schema AND event_object_table = :name
ORDER BY trigger_name

SELECT t.name, t.is_instead_of_trigger, e.type_desc
FROM sys.triggers AS t
JOIN sys.events AS e ON e.object_id = t.object_id
WHERE t.parent_id = @P1 AND t.is_disabled = 0
ORDER BY t.name, e.type

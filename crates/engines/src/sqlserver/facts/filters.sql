SELECT p.name, f.predicate_definition
FROM {sys}security_predicates AS f
JOIN {sys}security_policies AS p ON p.object_id = f.object_id
WHERE f.target_object_id = @P1 AND f.predicate_type = 0 AND p.is_enabled = 1

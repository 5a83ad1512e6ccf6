SELECT name, definition FROM {sys}computed_columns WHERE object_id = @P1 AND is_persisted = 0

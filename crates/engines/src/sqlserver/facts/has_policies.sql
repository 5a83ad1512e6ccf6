SELECT COUNT(*) FROM {sys}objects WHERE type = 'SP'

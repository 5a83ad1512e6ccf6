-- NULL without VIEW DEFINITION, and for an encrypted module.
SELECT definition FROM sys.all_sql_modules WHERE object_id = @P1

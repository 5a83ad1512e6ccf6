SELECT a.clr_name, a.permission_set_desc, CONVERT(nvarchar(30), a.modify_date, 126), m.assembly_class, m.assembly_method
FROM {sys}assembly_modules AS m
JOIN {sys}assemblies AS a ON a.assembly_id = m.assembly_id
WHERE m.object_id = @P1

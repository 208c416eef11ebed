(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function

(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type

(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @value))
(field_declaration declarator: (variable_declarator name: (_) @name value: (_)? @literal)) @value
(constant_declaration declarator: (variable_declarator name: (_) @name value: (_)? @literal)) @value
(annotation_type_element_declaration name: (_) @name value: (_)? @literal) @value
(enum_constant name: (_) @name) @value

(lambda_expression body: (_) @body)
(import_declaration) @body

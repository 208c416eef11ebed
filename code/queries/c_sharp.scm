(method_declaration returns: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @function

(class_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type

(record_declaration (parameter_list (parameter name: (_) @name) @value))
(property_declaration name: (_) @name value: (_)? @literal) @value
(field_declaration (variable_declaration (variable_declarator name: (_) @name) @literal)) @value
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @value
(enum_member_declaration name: (_) @name value: (_)? @literal) @value

(object_creation_expression
  type: (generic_name (identifier) @_type)
  arguments: (argument_list (argument (string_literal) @name))
  (#eq? @_type "Option")) @flag

(using_directive) @body

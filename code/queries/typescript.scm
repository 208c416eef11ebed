(function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(generator_function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(function_signature name: (_) @name parameters: (_) @parameters) @function
(method_definition name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(method_signature name: (_) @name parameters: (_) @parameters) @function
(abstract_method_signature name: (_) @name parameters: (_) @parameters) @function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function parameters: (_) @parameters) (function_expression parameters: (_) @parameters)]) @function
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function parameters: (_) @parameters) (function_expression parameters: (_) @parameters)]) @function

(class_declaration name: (_) @name) @type
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type

(variable_declarator name: (identifier) @name value: (_)? @literal) @value
(public_field_definition name: (_) @name value: (_)? @literal) @value
(property_signature name: (_) @name) @entry
(enum_body name: (_) @name @value)
(enum_assignment name: (_) @name value: (_) @literal) @value
(pair key: (_) @name value: (_) @literal) @entry
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @field

(call_expression
  function: (member_expression property: (_) @_callee)
  arguments: (arguments . (string) @name) @flag
  (#any-of? @_callee "option" "requiredOption"))
(member_expression object: (member_expression property: (_) @_env) property: (_) @name (#eq? @_env "env")) @variable

(arrow_function body: (_) @body)
(function_expression body: (_) @body)
(import_statement) @body

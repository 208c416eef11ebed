; A declarator wraps its name in pointers, arrays and parameters, which the reader takes off.
(function_definition declarator: (_) @declarator body: (_) @body) @function
(declaration declarator: (_) @declarator) @value
(field_declaration declarator: (_) @declarator) @value
(type_definition declarator: (_) @declarator) @type

(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(enumerator name: (_) @name value: (_)? @literal) @value

(preproc_def name: (_) @name value: (_)? @literal) @value
(preproc_function_def name: (_) @name parameters: (_) @parameters) @function

(initializer_list
  . (string_literal) @name . (identifier) @_takes
  (#any-of? @_takes "no_argument" "required_argument" "optional_argument")) @flag

(preproc_include) @body

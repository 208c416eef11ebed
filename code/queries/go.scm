(function_declaration name: (_) @name parameters: (_) @parameters result: (_)? @returns body: (_)? @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name parameters: (_) @parameters result: (_)? @returns body: (_)? @body) @function
(method_elem name: (_) @name parameters: (_) @parameters) @function

(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type

(field_declaration name: (_) @name) @value
(const_spec name: (identifier) @name value: (_)? @literal) @value
(var_spec name: (_) @name value: (_)? @literal) @value

; The name is the first string, and the default stands before the help.
(call_expression
  function: (selector_expression operand: (_) @_set field: (_) @_callee)
  arguments: (argument_list (interpreted_string_literal) @name (_) @literal . (_) .)
  (#match? @_set "[Ff]lag|^fs$")
  (#match? @_callee "^(Bool|Duration|Float|Int|String|Uint)")) @flag

(func_literal body: (_) @body)
(import_declaration) @body

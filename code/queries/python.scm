(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @returns body: (_) @body) @function
(class_definition name: (_) @name) @type

(assignment left: (identifier) @name right: (_)? @literal) @value
(pair key: (string) @name value: (_) @literal) @entry
(keyword_argument name: (_) @name value: (string) @literal (#any-of? @name "python_requires" "version")) @value
(assignment left: (attribute object: (identifier) @_self attribute: (_) @name) (#eq? @_self "self")) @field

(call
  function: [(identifier) @_callee (attribute attribute: (_) @_callee)]
  arguments: (argument_list (string) @name)
  (#any-of? @_callee "add_argument" "add_option" "addoption" "option" "Option")) @flag

[(import_statement) (import_from_statement)] @body

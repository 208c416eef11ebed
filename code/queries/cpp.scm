; These come on top of C's.
(class_specifier name: (_) @name body: (_)) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type

(lambda_expression body: (_) @body)

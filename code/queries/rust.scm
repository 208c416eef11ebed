(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @returns body: (_) @body) @function
(function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @function
(macro_definition name: (_) @name) @function @body

(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(impl_item type: (_) @name) @scope

(field_declaration name: (_) @name) @value
(enum_variant name: (_) @name value: (_)? @literal) @value
(const_item name: (_) @name value: (_)? @literal) @value
(static_item name: (_) @name value: (_)? @literal) @value

(use_declaration) @body

((attribute_item) @_attribute . (mod_item) @test (#eq? @_attribute "#[cfg(test)]"))
((attribute_item) @_attribute . (function_item) @test (#any-of? @_attribute "#[test]" "#[tokio::test]"))

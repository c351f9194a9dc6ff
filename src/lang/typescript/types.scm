; What only TypeScript has.

[(function_signature) (method_signature) (abstract_method_signature) (call_signature) (construct_signature)
 (function_type) (constructor_type)] @scope.function
[(abstract_class_declaration) (interface_declaration) (type_alias_declaration) (conditional_type) (index_signature)] @scope

(required_parameter pattern: (_) @parameter type: (_)? @type)
(optional_parameter pattern: (_) @parameter type: (_)? @type)
(index_signature name: (_) @parameter)
(lexical_declaration (variable_declarator name: (_) @variable type: (_) @type))
(variable_declaration (variable_declarator name: (_) @variable.hoisted type: (_) @type))
(type_parameter name: (_) @type_parameter)
(mapped_type_clause name: (_) @type_parameter)
(infer_type . (type_identifier) @type_parameter)
[(public_field_definition name: (property_identifier) @declaration type: (_) @type)
 (property_signature name: (property_identifier) @declaration type: (_) @type)
 (function_declaration name: (_) @declaration return_type: (_) @type)
 (function_signature name: (_) @declaration return_type: (_) @type)
 (method_definition name: (property_identifier) @declaration return_type: (_) @type)
 (method_signature name: (property_identifier) @declaration return_type: (_) @type)]

(import_require_clause (identifier) @import.module source: (_) @module) @import @from
(export_statement "=" (identifier) @export.default)

(nested_type_identifier module: (_) @receiver)
(nested_identifier object: (_) @receiver)
(instantiation_expression . (_) @generic) @applied
(non_null_expression (_) @generic) @applied

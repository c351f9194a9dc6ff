[(function_declaration) (method_declaration) (func_literal) (function_type) (method_elem)] @scope.function
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case)
 (default_case) (communication_case) (type_spec)] @scope

(parameter_declaration name: (_) @parameter type: (_) @type)
(variadic_parameter_declaration name: (_) @parameter)
(type_parameter_declaration name: (_) @type_parameter)
(method_declaration
  receiver: (parameter_list (parameter_declaration
    type: [(generic_type type_arguments: (_) @type_parameter) (pointer_type (generic_type type_arguments: (_) @type_parameter))])))
(short_var_declaration left: (_) @variable) @visible.after
(range_clause left: (_) @variable ":=") @visible.after
(receive_statement left: (_) @variable ":=") @visible.after
(type_switch_statement alias: (_) @variable value: (_) @visible.after)
(var_spec name: (_) @variable type: (_)? @type)
(const_spec name: (identifier) @variable type: (_)? @type)
[(field_declaration name: (_) @declaration type: (_) @type)
 (function_declaration name: (_) @declaration result: (_) @type)
 (method_declaration name: (_) @declaration result: (_) @type)
 (method_elem name: (_) @declaration result: (_) @type)]
; An embedded field is declared by using its type.
(field_declaration !name
  type: [(type_identifier) @use (qualified_type name: (_) @use) (generic_type type: [(type_identifier) @use (qualified_type name: (_) @use)])])

(import_spec path: (_) @module) @import @from
(import_spec !name path: (_) @import.module)
(import_spec name: [(package_identifier) (blank_identifier)] @alias path: (_) @import.module)
(import_spec name: (dot) @import.everything)
((source_file
   [(function_declaration name: (_) @export)
    (type_declaration (_ name: (_) @export))
    (const_declaration (const_spec name: (identifier) @export))
    (var_declaration [(var_spec name: (_) @export) (var_spec_list (var_spec name: (_) @export))])])
 (#match? @export "^\\p{Lu}"))

; A type with a name is taken for a struct, although it may be a map.
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @label))))
(selector_expression operand: (_) @receiver)
(qualified_type package: (_) @receiver)
(call_expression function: (_) @callee arguments: (_) @arguments)
; Without types, the grammar cannot tell `f[T](a)` from a conversion or from calling an element.
(type_conversion_expression type: (_) @callee operand: (_) @argument)
(generic_type type: (_) @generic) @applied
(index_expression operand: (_) @generic) @applied

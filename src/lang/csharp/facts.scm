[(method_declaration) (constructor_declaration) (destructor_declaration) (operator_declaration)
 (conversion_operator_declaration) (indexer_declaration) (delegate_declaration) (accessor_declaration)
 (local_function_statement) (lambda_expression) (anonymous_method_expression)] @scope.function
[(class_declaration) (struct_declaration) (record_declaration) (interface_declaration) (extension_declaration) (block)
 (for_statement) (foreach_statement) (while_statement) (using_statement) (fixed_statement) (catch_clause) (switch_section)
 (switch_expression_arm) (query_expression)] @scope

(parameter type: (_)? @type name: (_) @parameter)
(parameter_list type: (_) @type . name: (_) @parameter)
(implicit_parameter) @parameter
(type_parameter name: (_) @type_parameter)
(variable_declaration type: (_) @type (variable_declarator name: (_) @variable))
(foreach_statement type: (_) @type left: (identifier) @variable)
(catch_declaration type: (_) @type name: (_) @variable)
(declaration_expression type: (_) @type name: (_) @variable)
(declaration_pattern type: (_) @type name: (_) @variable)
(recursive_pattern name: (_) @variable)
(parenthesized_variable_designation name: (_) @variable)
[(from_clause name: (_) @variable) (let_clause name: (_) @variable) (join_clause name: (_) @variable)
 (join_into_clause name: (_) @variable)]
(property_declaration type: (_) @type name: (_) @declaration)
(method_declaration returns: (_) @type name: (_) @declaration)

(using_directive) @import
(using_directive !name [(identifier) (qualified_name) (generic_name) (alias_qualified_name)] @import.everything @module) @from
(using_directive name: (_) @alias "=" [(identifier) @import.name
                                       (qualified_name qualifier: (_) @module name: [(identifier) @import.name (generic_name (identifier) @import.name)])]) @from
([(class_declaration (modifier) @_modifier name: (_) @export)
  (struct_declaration (modifier) @_modifier name: (_) @export)
  (record_declaration (modifier) @_modifier name: (_) @export)
  (interface_declaration (modifier) @_modifier name: (_) @export)
  (enum_declaration (modifier) @_modifier name: (_) @export)
  (delegate_declaration (modifier) @_modifier name: (_) @export)]
 (#eq? @_modifier "public"))

[(argument name: (_) @label) (attribute_argument name: (_) @label)
 (initializer_expression (assignment_expression left: (identifier) @label))]
(member_access_expression expression: _ @receiver)
(conditional_access_expression condition: (_) @receiver)
(qualified_name qualifier: (_) @receiver)
(alias_qualified_name alias: (_) @receiver)
(invocation_expression function: (_) @callee arguments: (_) @arguments)
(object_creation_expression type: (_) @callee arguments: (_) @arguments)
(object_creation_expression type: (_) @callee !arguments)
(primary_constructor_base_type type: (_) @callee (argument_list) @arguments)
(attribute name: (_) @callee (attribute_argument_list)? @arguments)
(generic_name (identifier) @generic) @applied
(preproc_else) @unparsed
(implicit_type) @keyword

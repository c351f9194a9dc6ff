[(function_definition) (lambda)] @scope.function
(class_definition) @scope.class
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression) (type_alias_statement)] @scope

(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(default_parameter name: (_) @parameter)
(typed_parameter . (identifier) @parameter type: (_) @type)
(typed_parameter . [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(typed_default_parameter name: (_) @parameter type: (_) @type)
(_ type_parameters: (type_parameter (type [(identifier) @type_parameter (constrained_type . (type) @type_parameter)])))
(function_definition name: (_) @declaration return_type: (_) @type)

(assignment left: (_) @variable.hoisted type: (_)? @type)
(for_statement left: (_) @variable.hoisted)
(for_in_clause left: (_) @variable)
(named_expression name: (_) @variable.hoisted)
(as_pattern_target) @variable.hoisted
(as_pattern (case_pattern) (identifier) @variable.hoisted)
(case_pattern (dotted_name . (identifier) @variable.hoisted .))
(keyword_pattern (dotted_name . (identifier) @variable.hoisted .))
(splat_pattern (identifier) @variable.hoisted)
[(attribute) (subscript)] @unbound
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

[(import_statement) (import_from_statement)] @import
(import_statement name: [(dotted_name) @import.module (aliased_import name: (_) @import.module alias: (_) @alias)])
(import_from_statement module_name: (_) @module) @from
(import_from_statement name: [(dotted_name) @import.name (aliased_import name: (_) @import.name alias: (_) @alias)])
(wildcard_import) @import.everything
([(assignment left: (identifier) @_all right: (_ (string) @export))
  (augmented_assignment left: (identifier) @_all right: (_ (string) @export))]
 (#eq? @_all "__all__"))

[(keyword_argument name: (_) @label) (keyword_pattern . (identifier) @label)]
(attribute object: (_) @receiver)
(dotted_name (identifier) @receiver)
(call function: (_) @callee arguments: [(argument_list) @arguments (generator_expression) @argument])
(decorator [(identifier) (attribute)] @callee)

(function_definition body: (block . (expression_statement (string) @docstring)))
(class_definition body: (block . (expression_statement (string) @docstring)))
[(true) (false) (none)] @keyword

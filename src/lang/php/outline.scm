((namespace_definition name: (_) @name body: (_)? @body) @module (#set! joined_steps))

(class_declaration name: (_) @name body: (_) @body) @class
(anonymous_class body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(trait_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)

((function_definition name: (_) @name body: (_) @body) @function (#set! promoted))
(method_declaration name: (_) @name body: (_)? @body) @method
([(function_definition name: (_) @mark body: (_) @_body) (method_declaration name: (_) @mark body: (_) @_body)]
 (#match? @_body "\\byield\\b")
 (#set! generator))

(property_declaration (property_element name: (_) @name default_value: (_)? @body)) @field
((property_promotion_parameter name: (variable_name) @name) @field (#set! promoted))
(enum_case name: (_) @name value: (_)? @body) @variant
(const_declaration (const_element . (name) @name . (_) @body)) @variable
((expression_statement
   (function_call_expression
     function: (name) @_function
     arguments: (_ . (argument (_ . (string_content) @name .)) . (argument) @body))) @variable
 (#eq? @_function "define"))
(program (expression_statement (assignment_expression left: (variable_name) @name right: (_) @body)) @variable)

(package_clause name: (_) @package !body)
(package_clause name: (_) @name body: (_) @body) @module
(package_object name: (_) @name body: (_)? @body) @module
(object_definition name: (_) @name body: (_)? @body) @module
(class_definition name: (_) @name body: (_)? @body) @class
(trait_definition name: (_) @name body: (_)? @body) @interface
(enum_definition name: (_) @name body: (_) @body) @enum
(type_definition name: (_) @name) @type
(function_definition name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @name) @function
(extension_definition "extension" @name (parameters) @header.end . [(function_definition) (function_declaration) (comment) (block_comment)]) @impl
((instance_expression "new" @name (template_body) @body) @class (#set! local))

(enum_case_definitions "case" . (_ name: (_) @name) .) @variant
(simple_enum_case name: (_) @name) @variant

(given_definition name: (_) @name body: (with_template_body) @body) @module
(given_definition "given" @name !name body: (with_template_body) @body) @module
(given_definition name: (_) @name body: (_)? @body) @variable
(given_definition "given" @name !name body: (_)? @body) @variable

((class_parameter ["val" "var"] name: (_) @name) @field (#set! promoted))
((class_definition "case" [(identifier) (type_parameters) (access_modifier) (annotation) (comment) (block_comment)] .
   (class_parameters (class_parameter name: (_) @name) @field))
 (#set! promoted))
((full_enum_case (class_parameters (class_parameter name: (_) @name) @field)) (#set! promoted))

; Of all that a body can hold, only a `val` or a `var` has both a pattern and a value.
(template_body (_ pattern: (identifier) @name value: (_) @body) @field)
(enum_body (_ pattern: (identifier) @name value: (_) @body) @field)
(with_template_body (_ pattern: (identifier) @name value: (_) @body) @field)
(compilation_unit (_ pattern: (identifier) @name value: (_) @body) @variable)
(template_body (_ pattern: (identifiers (identifier) @name)) @field)
((template_body (_ pattern: (_ [(identifier) @name (_ (identifier) @name)]) value: (_)) @field) (#match? @name "^[a-z_]"))
((compilation_unit (_ pattern: (_ [(identifier) @name (_ (identifier) @name)]) value: (_)) @variable) (#match? @name "^[a-z_]"))
[(val_declaration name: (_) @name) (var_declaration name: (_) @name)] @field

(extends_clause type: [(type_identifier) @base (stable_type_identifier) @base (generic_type type: (_) @base)])
(instance_expression [(type_identifier) @base (stable_type_identifier) @base (generic_type type: (_) @base)] (template_body))
(instance_expression (compound_type [(type_identifier) @base (stable_type_identifier) @base (generic_type type: (_) @base)]) (template_body))
(given_definition return_type: [(type_identifier) @base (generic_type type: (_) @base)] (with_template_body))

([(block (_ name: (_) @mark)) (indented_block (_ name: (_) @mark))
  (case_clause body: (_ name: (_) @mark)) (lambda_expression (_ name: (_) @mark))]
 (#set! local))
((function_definition name: (_) @mark !return_type "=") (#not-eq? @mark "this") (#set! inferred))
([(val_definition pattern: (identifier) @mark !type) (var_definition pattern: (identifier) @mark !type)] (#set! inferred))
; Where names share a statement, their type is not told from their value.
([(val_definition pattern: (_ [(identifier) @mark (_ (identifier) @mark)]))
  (var_definition pattern: (_ [(identifier) @mark (_ (identifier) @mark)]))
  (val_declaration name: (_) @mark) (var_declaration name: (_) @mark)]
 (#set! inferred))
((val_definition (modifiers ["final" (inline_modifier)]) pattern: (identifier) @mark) (#set! constant))
([(function_definition (modifiers (inline_modifier)) name: (_) @mark)
  (function_definition name: (_) @mark body: (macro_body))
  (given_definition (modifiers (inline_modifier)) name: (_) @mark)
  (given_definition (modifiers (inline_modifier)) "given" @mark)]
 (#set! expanded))

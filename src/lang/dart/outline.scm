(class_declaration name: (_) @name body: (_) @body) @class
(class_declaration (mixin_application_class . (identifier) @name)) @class
(mixin_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @enum
(extension_type_declaration name: (extension_type_name . (identifier) @name) body: (_) @body) @struct
(extension_declaration name: (_) @name body: (_) @body) @impl
; One with no name goes by its type's.
(extension_declaration !name class: (_ (type_identifier) @name . (type_arguments)? .) body: (_) @body) @impl
(extension_declaration !name class: (_ [(function_type) (record_type)] @name) body: (_) @body) @impl
(type_alias (type_identifier) @name) @type
[(superclass (type) @base) (mixins (type) @base) (interfaces (type) @base) (mixin_application (type) @base)
 (mixin_declaration (type) @base)]

(source_file (_ signature: (_ name: (_) @name) body: (_)? @body) @function)
(local_function_declaration (function_signature name: (_) @name) (function_body) @body) @function
(member_declaration
  (method_declaration
    signature: (_ [(function_signature name: (_) @name) (getter_signature name: (_) @name)
                   (setter_signature name: (_) @name)
                   (operator_signature "operator" @name operator: _ @name)])
    body: (_) @body)) @method
(member_declaration
  (declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name)
                (setter_signature name: (_) @name)
                (operator_signature "operator" @name operator: _ @name)])) @method

; `A.b` is named `b`. Its initializers are part of its body.
(member_declaration
  [(declaration (_ name: (identifier) @name . parameters: (_) @header.end))
   (method_declaration (method_signature (_ name: (identifier) @name . parameters: (_) @header.end)))]) @method
; This one is `new()` or `factory()`.
(member_declaration
  [(declaration (_ ["new" "factory"] @name . parameters: (_) @header.end))
   (method_declaration (method_signature (_ ["new" "factory"] @name . parameters: (_) @header.end)))]) @method

(top_level_variable_declaration
  [(initialized_identifier_list (_ name: (_) @name value: (_)? @body))
   (static_final_declaration_list (_ name: (_) @name value: (_) @body))]) @variable
(external_variable_declaration (identifier_list (identifier) @name)) @variable
(member_declaration
  (declaration [(initialized_identifier_list (_ name: (_) @name value: (_)? @body))
                (static_final_declaration_list (_ name: (_) @name value: (_) @body))
                (identifier_list (identifier) @name)])) @field
(extension_type_representation name: (_) @name) @field
(primary_constructor
  (formal_parameter_list
    [(formal_parameter ["final" "var"] name: (_) @name) @field
     (optional_formal_parameters (formal_parameter ["final" "var"] name: (_) @name) @field)]))
((enum_entry name: (_) @name (arguments)? @body) @variant
 (#set! constant))

; No type follows the keyword.
((_ ["final" "const" "var"] . [(initialized_identifier_list (_ name: (_) @mark value: (_)))
                               (static_final_declaration_list (_ name: (_) @mark))])
 (#set! inferred))
([(_ "const" (static_final_declaration_list (_ name: (_) @mark)))
  (constant_constructor_signature name: (identifier) @mark)
  (redirecting_factory_constructor_signature name: (identifier) @mark)]
 (#set! constant))
((local_function_declaration (function_signature !return_type name: (_) @mark))
 (#set! inferred))

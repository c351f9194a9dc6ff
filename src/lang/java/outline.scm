(package_declaration [(identifier) (scoped_identifier)] @package)

(class_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @enum
(interface_declaration name: (_) @name body: (_) @body) @interface
(annotation_type_declaration name: (_) @name body: (_) @body) @interface
(object_creation_expression (class_body) @body) @class
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(method_declaration name: (_) @name body: (_)? @body) @method
(constructor_declaration name: (_) @name body: (_) @body) @method
(compact_constructor_declaration name: (_) @name body: (_) @body) @method
(annotation_type_element_declaration name: (_) @name) @method

; A constant can be a `case` or an annotation's value.
((field_declaration (modifiers "final") declarator: (_ name: (_) @name value: (_) @body)) @field (#set! constant))
((constant_declaration declarator: (_ name: (_) @name value: (_)? @body)) @field (#set! constant))
(field_declaration declarator: (_ name: (_) @name value: (_)? @body)) @field
((record_declaration parameters: (_ [(formal_parameter name: (_) @name) (spread_parameter (_ name: (_) @name))] @field)) (#set! promoted))
(enum_constant name: (_) @name @header.end [(argument_list) (class_body)]) @variant
(enum_constant name: (_) @name) @variant

(function_expression) @scope.function
[(block) (for_statement) (for_element) (if_element) (switch_statement_case) (switch_statement_default)
 (switch_expression_case) (function_type)] @scope
; An `else` does not see what a `case` binds.
(if_statement "if" @scope consequence: (_) @scope)
[(formal_parameter (formal_parameter_list) @scope) (field_formal_parameter (formal_parameter_list) @scope)]

; Libraries. One that depends on the platform is not known.

(uri) @module
(import_specification !alias uri: (_) @glob.private . (combinator "hide")? .)
(library_export uri: (_) @glob . (combinator "hide")? .)
[(part_directive (uri) @glob) (part_of_directive [(uri) (dotted_identifier_list)] @glob.part)]
(import_specification uri: (_) @value alias: (_) @alias)
(_ uri: (_) @receiver (combinator (identifier) @member @use))
(import_specification !alias (combinator "show" (identifier) @alias @value @private))
(library_export (combinator "show" (identifier) @alias @value))
; What is hidden comes from elsewhere.
[(import_specification !alias (combinator "hide" (identifier) @alias @private))
 (library_export (combinator "hide" (identifier) @alias))]

; Bindings

(type_parameter name: (_) @variable)
(formal_parameter (identifier) @parameter)
(optional_formal_parameters (formal_parameter) @takes.optional)
(optional_formal_parameters (formal_parameter (identifier) @parameter) . default_value: (_) @visible.after)
(initialized_variable_declaration [name: (_) @variable (initialized_identifier name: (_) @variable)])
[(for_statement name: (_) @variable value: (_) @visible.after)
 (for_element name: (_) @variable value: (_) @visible.after)]
(variable_pattern name: (_) @variable) @visible.after
(catch_clause (identifier) @variable @visible.after)
(try_statement) @scope

; `dynamic` has any member, and an `Object` is used after a test has shown what it is.
([(formal_parameter (type) @type . name: (_) @declared .)
  (initialized_variable_declaration (type) @type [name: (_) @declared (initialized_identifier name: (_) @declared)])
  (variable_pattern (type) @type name: (_) @declared)
  (for_statement (type) @type name: (_) @declared)
  (extension_type_representation (type) @type name: (_) @declared)
  (_ (type) @type . [(initialized_identifier_list (_ name: (_) @declared))
                     (static_final_declaration_list (_ name: (_) @declared))])]
 (#not-match? @type "^(dynamic|Object)\\b"))
((function_signature return_type: (_) @result)
 (#not-match? @result "^(dynamic|Object)\\b"))
((getter_signature return_type: (_) @type name: (_) @declared)
 (#not-match? @type "^(dynamic|Object)\\b"))
(initialized_variable_declaration . name: (_) @declared value: (_) @value)
(initialized_variable_declaration . name: (_) (initialized_identifier name: (_) @declared value: (_) @value))
(_ ["final" "const" "var"] . [(initialized_identifier_list (_ name: (_) @declared value: (_) @value))
                              (static_final_declaration_list (_ name: (_) @declared value: (_) @value))])
(type_alias (type_identifier) @declared "=" (type) @value)
(type_test_expression . (identifier) @assigned)

; Constructors. Only a receiver reaches a named one, so a member can have its name.

[(constructor_signature . (identifier) @result "." (identifier) @space.field)
 (constant_constructor_signature . (identifier) @result "." (identifier) @space.field)
 (factory_constructor_signature . (identifier) @result "." (identifier) @space.field)
 (redirecting_factory_constructor_signature . (identifier) @result "." name: (identifier) @space.field)]
(field_formal_parameter "this" @receiver name: (_) @member)
(super_formal_parameter "." @receiver name: (_) @member)
(field_initializer name: (_) @label) @label.owner @this.type
(initializer_list_entry "super" @receiver (identifier) @member @callee (arguments) @arguments)
(redirection "this" @receiver (identifier) @member @callee (arguments) @arguments)
(redirecting_factory_constructor_signature target: (_) @receiver target_constructor: (identifier) @member)
(redirecting_factory_constructor_signature target: (_) @callee !target_constructor)
(enum_entry "." @receiver @this.type (identifier) @member @callee (arguments) @arguments)
(_ type: (_) @receiver constructor: (identifier) @member @callee arguments: (_) @arguments) @call
[(new_expression (type (type_identifier) @callee . (type_arguments)? .) . (arguments) @arguments)
 (const_object_expression (type (type_identifier) @callee . (type_arguments)? .) . (arguments) @arguments)] @call
(constructor_invocation (type_identifier) @callee . (type_arguments)? . "." . "new" arguments: (_) @arguments) @call
(annotation name: (_) @callee (annotation_arguments [(_expression) (named_argument)]? @argument))

; Types

[(superclass (type) @base) (mixins (type) @base) (interfaces (type) @base) (mixin_application (type) @base)
 (mixin_declaration (type) @base)]
(extension_declaration class: (_) @extended)
(type . (type_identifier) @inner . (type_arguments)? .) @same
(type . (type_identifier) @inner . (type_identifier) @inner) @same
(_ (type_identifier) @receiver . "." . (type_identifier) @member)
(qualified_name (_) @receiver . (_) @member)

; Expressions

"this" @this
"super" @super
[(parenthesized_expression (_) @inner) (null_assertion_expression value: (_) @inner)
 (named_argument (label) . (_) @inner)
 (instantiation_expression function: (_) @inner) (cascade . (_) @inner)] @same
(type_cast_expression (type_cast (type) @inner)) @instance
(_ object: _ @receiver property: (_) @member)
(constant_pattern (identifier) @receiver . (identifier) @member)
(static_member_shorthand "." @receiver (identifier) @member)
(call_expression function: [(identifier) (member_expression) (null_aware_member_expression)
                            (static_member_shorthand)] @callee
                 arguments: (_) @arguments) @call
(call_expression function: (instantiation_expression function: (_) @callee) arguments: (_) @arguments) @call
(cascade_call_expression [property: (_) function: (_)] @callee arguments: (_) @arguments) @call
(cascade . (_) @receiver
  (cascade_section
    . [(cascade_selector . (identifier) @member) (cascade_call_expression property: (_) @member)
       (_ . [(cascade_selector . (identifier) @member) (cascade_call_expression property: (_) @member)
             (_ . [(cascade_selector . (identifier) @member)
                   (cascade_call_expression property: (_) @member)])])] @_section)
  (#not-match? @_section "^\\["))
; Deeper in a section, the receiver is not known.
((cascade_selector (identifier) @receiver @member) @_selector
 (#not-match? @_selector "^\\["))
(cascade_call_expression property: (_) @receiver @member)

; A getter and its setter are two symbols.
(getter_signature name: (_) @space.value)
(setter_signature name: (_) @space.function)
(assignment_expression left: (assignable_expression !index (identifier) @space.function .) operator: "=")
([(member_expression object: _ @_object property: (_) @space.value)
  (null_aware_member_expression object: _ @_object property: (_) @space.value)]
 (#not-match? @_object "(^|\\.)[_$]*[A-Z][\\w$]*$|>$"))

(named_argument (label (identifier) @label))
(object_pattern (label (identifier) @label))
(object_pattern . (type_identifier) @label.owner . (type_arguments)? . "(" (label (identifier) @label))
(object_pattern ":" . [(variable_pattern name: (_) @use @label) (_ . (variable_pattern name: (_) @use @label))])
[(typed_identifier name: (_) @keyword) (record_type_field name: (_) @keyword) (record_field (label (_) @keyword))
 (record_literal (label (_) @keyword)) (record_pattern (label (_) @keyword)) (labeled_statement (identifier) @keyword)
 (switch_statement_case (label (_) @keyword)) (switch_statement_default (label (_) @keyword))
 (break_statement (_) @keyword) (continue_statement (_) @keyword) (dotted_identifier_list (_) @keyword)]

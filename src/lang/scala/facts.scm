; As a scope of its own, the file puts its imports before the rest of its package.
(compilation_unit) @namespace @scope
[(block) (indented_block) (case_clause) (catch_clause) (for_expression) (lambda_expression) (colon_argument)
 (given_definition) (full_enum_case) (type_lambda) (function_type)] @scope

; Imports
[(import_declaration (identifier) @receiver) (export_declaration (identifier) @receiver)]
(import_declaration (identifier) @alias @value @use .) @visible.after
(import_declaration (identifier) @alias @value @use . "," @visible.after)
(import_declaration (identifier) @receiver .
  [(namespace_selectors (identifier) @member @alias @value)
   (namespace_selectors (_ name: (_) @member @value alias: (identifier) @alias))
   (as_renamed_identifier name: (_) @member @value alias: (identifier) @alias)] @visible.after)
(namespace_selectors (identifier) @use)
((import_declaration (identifier) @glob . [(namespace_wildcard) @_all (namespace_selectors (namespace_wildcard) @_all)])
 (#not-eq? @_all "given"))
; What is renamed or hidden, the wildcard beside it does not bring.
(namespace_selectors (_ name: (_) @alias @use) (namespace_wildcard)) @visible.after

; Bindings
[(parameter name: (_) @parameter type: (_) @type) (class_parameter name: (_) @parameter type: (_) @type)
 (binding name: (_) @parameter type: (_)? @type)]
[(lambda_expression parameters: (identifier) @parameter) (colon_argument lambda_start: (identifier) @parameter)]
; Type parameters. To name their nodes here would take seconds to compile.
((_ name: (identifier) @parameter @space.type) @_list (#match? @_list "^[\\[+-]"))
(self_type . (identifier) @variable @value @this)
[(val_definition pattern: (identifier) @variable @space.value type: (_)? @type value: (_) @value)
 (var_definition pattern: (identifier) @variable @space.value type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @declared type: (_) @type) (var_declaration name: (_) @declared type: (_) @type)
 (given_definition name: (_) @declared return_type: (_) @type)]
(identifiers (identifier) @variable)
([(case_clause pattern: (identifier) @variable) (catch_clause pattern: (identifier) @variable)
  (tuple_pattern (identifier) @variable) (case_class_pattern pattern: (identifier) @variable)
  (infix_pattern left: (identifier) @variable) (infix_pattern right: (identifier) @variable)
  (capture_pattern (identifier) @variable) (repeat_pattern (identifier) @variable) (named_pattern (identifier) @variable .)
  (typed_pattern pattern: (identifier) @variable type: (_) @type)]
 (#match? @variable "^[\\p{Ll}_]"))
(case_clause pattern: (_ (interpolated_string (interpolation [(identifier) @variable (block (identifier) @variable)]))))
(enumerator . (identifier) @variable . (_) @visible.after)
((enumerator . (_ !condition [(identifier) @variable (_ [(identifier) @variable (_ (identifier) @variable)])])
   . (_) @visible.after)
 (#match? @variable "^[\\p{Ll}_]"))

; A class and its companion have one name. A case class is a value too, even where it has none.
(object_definition name: (_) @space.value)
(trait_definition name: (_) @space.type)
((class_definition "case"? @_case name: (_) @space.type) (#not-eq? @_case "case"))
(type_identifier) @space.type
(case_class_pattern type: [(type_identifier) @space.value (stable_type_identifier (type_identifier) @space.value)] ")")
([(field_expression value: [(identifier) @space.value (field_expression field: (_) @space.value)])
  (stable_identifier (identifier) @space.value) (stable_type_identifier (identifier) @space.value)
  (import_declaration (identifier) @space.value . ".")]
 (#match? @space.value "^[A-Z]"))

; Types
[(generic_type type: (_) @inner) (lazy_parameter_type type: (_) @inner) (parenthesized_expression (_) @inner)
 (generic_function function: (_) @inner)] @same
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type)] @inner . (arguments)? .) @instance
(extends_clause type: [(type_identifier) @mixin (stable_type_identifier) @mixin (generic_type type: (_) @mixin)])
(instance_expression [(type_identifier) @mixin (stable_type_identifier) @mixin (generic_type type: (_) @mixin)] (template_body))
(instance_expression (compound_type [(type_identifier) @mixin (stable_type_identifier) @mixin (generic_type type: (_) @mixin)]) (template_body))
(given_definition return_type: [(type_identifier) @mixin (generic_type type: (_) @mixin)] (with_template_body))
((identifier) @this @keyword (#eq? @this "this"))
((identifier) @super @keyword (#eq? @super "super"))

; Functions
[(function_definition name: (_) @overload) (function_declaration name: (_) @overload)]
[(function_definition return_type: (_) @result) (function_declaration return_type: (_) @result)]
; A call is matched with the first list alone.
(_ [(identifier) (operator_identifier) (type_parameters)] .
  (parameters [(parameter !default_value) @takes (parameter default_value: (_)) @takes.optional]))
(parameter type: (repeated_parameter_type)) @takes.rest
; To name a method that takes no arguments is to call it. A @type that is no type leaves the result unknown.
[(function_definition name: (_) @declared !parameters return_type: (_) @type)
 (function_declaration name: (_) @declared !parameters return_type: (_) @type)
 (function_definition name: (_) @declared !parameters !return_type "=" @type)]
(_ name: (_) @declared . (parameters ["implicit" "using"]) @type)
(_ name: (_) @declared . (type_parameters) . [(parameters ["implicit" "using"]) ":" "="] @type)

; Uses
[(field_expression value: (_) @receiver field: (_) @member) (projected_type type: (_) @receiver selector: (_) @member)
 (stable_identifier . (_) @receiver) (stable_type_identifier . (_) @receiver)
 (postfix_expression . (_) @receiver . (identifier) @member)]
; No code declares `copy`, and its labels are fields all the same.
((call_expression
   function: [(identifier) @callee (field_expression field: (_) @callee) (generic_function function: (_) @callee)]
   arguments: [(arguments) @arguments (block) @argument (case_block) @argument (colon_argument) @argument]) @call
 (#not-eq? @callee "copy"))
(instance_expression . [(type_identifier) @callee (stable_type_identifier) @callee (generic_type type: (_) @callee)] (arguments)? @arguments)
((infix_expression left: (_) @receiver operator: (_) @member @callee @use right: (_) @argument) (#not-match? @member ":$"))
((infix_expression left: (_) @argument operator: (_) @member @callee @use right: (_) @receiver) (#match? @member ":$"))
[(field_expression field: (operator_identifier) @use) (infix_pattern operator: (_) @use)]
[(vararg) @spread (infix_expression right: [(tuple_expression) (unit)] @spread)]
(arguments (assignment_expression left: (identifier) @label))
(named_pattern . (identifier) @label)
(package_identifier (_) @keyword)

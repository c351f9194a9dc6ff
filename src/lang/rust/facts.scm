[(function_item) (function_signature_item) (closure_expression)] @scope.function
[(block) (match_arm) (if_expression) (while_expression) (for_expression) (mod_item) (impl_item) (trait_item) (struct_item)
 (enum_item) (union_item) (type_item)] @scope

(parameter pattern: (_) @parameter type: (_) @type)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern)
                     (slice_pattern)] @parameter)
(type_parameter name: (_) @type_parameter)
(const_parameter name: (_) @type_parameter type: (_) @type)
(let_declaration pattern: (_) @variable type: (_)? @type) @visible.after
(let_condition pattern: (_) @variable) @visible.after
(for_expression pattern: (_) @variable value: (_) @visible.after)
(match_pattern . (_) @variable)
[(field_declaration name: (_) @declaration type: (_) @type)
 (const_item name: (_) @declaration type: (_) @type)
 (static_item name: (_) @declaration type: (_) @type)
 (function_item name: (_) @declaration return_type: (_) @type)
 (function_signature_item name: (_) @declaration return_type: (_) @type)]

; In a pattern, a name with a capital is taken for a constant or a variant.
((identifier) @unbound (#match? @unbound "^[A-Z]"))
[(scoped_identifier) (range_pattern) (macro_invocation) (mutable_specifier) (self) (boolean_literal) (string_literal)
 (raw_string_literal)] @unbound
(tuple_struct_pattern type: (_) @unbound)
(struct_pattern type: (_) @unbound)
(field_pattern name: (field_identifier) @unbound)
; `T { a }` names a field too.
(shorthand_field_identifier) @use

[(use_declaration) (extern_crate_declaration)] @import
(use_declaration (visibility_modifier)) @reexport
(extern_crate_declaration name: (_) @import.module alias: (_)? @alias)
(scoped_use_list path: (_) @module) @from
(use_declaration argument: [(identifier) @import.name (scoped_identifier path: (_) @module name: (_) @import.name) @from])
(use_list [(identifier) @import.name (self) @import.module (scoped_identifier path: (_) @module name: (_) @import.name) @from])
(use_as_clause
  path: [(identifier) @import.name (self) @import.module (scoped_identifier path: (_) @module name: (_) @import.name) @from]
  alias: (_) @alias)
(use_wildcard (_) @module) @from
(use_wildcard "*" @import.everything)
[(function_item (visibility_modifier) name: (_) @export)
 (struct_item (visibility_modifier) name: (_) @export)
 (enum_item (visibility_modifier) name: (_) @export)
 (union_item (visibility_modifier) name: (_) @export)
 (trait_item (visibility_modifier) name: (_) @export)
 (type_item (visibility_modifier) name: (_) @export)
 (const_item (visibility_modifier) name: (_) @export)
 (static_item (visibility_modifier) name: (_) @export)
 (mod_item (visibility_modifier) name: (_) @export)]

[(field_initializer field: (_) @label) (field_pattern name: (field_identifier) @label)]
(field_expression value: (_) @receiver)
(scoped_identifier path: (_) @receiver)
(scoped_type_identifier path: (_) @receiver)
(call_expression function: (_) @callee arguments: (_) @arguments)
(generic_function function: (_) @generic) @applied
(macro_invocation macro: (_) @callee (token_tree) @argument @unparsed)
(macro_rule right: (_) @unparsed)
(attribute arguments: (_) @unparsed)
(token_tree ["default" "union" "gen"] @use)
(token_tree [(string_literal) (raw_string_literal)] @template)
(mutable_specifier) @keyword
(lifetime (identifier) @keyword)
(label (identifier) @keyword)

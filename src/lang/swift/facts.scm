; In this grammar a pattern compiles many times sooner with `_` for its parent.

(source_file) @namespace
[(lambda_literal) (computed_property) (willset_didset_block)] @scope.function
; An `else` does not see what the condition binds.
(if_statement "if" @scope "}" @scope . (else))
[(statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block) (computed_setter)
 (willset_clause) (didset_clause)] @scope
; A bare `catch` binds `error` without spelling it. An import of something unknown leaves such a use a guess.
((catch_block !error (catch_keyword) @glob) @_block
 (#match? @_block "[^.\\w]error\\b"))

; Functions

(type_parameter . [(type_identifier) @variable (type_parameter_pack (_ (type_identifier) @variable))])
(parameter (simple_identifier) @parameter . ":")
((parameter (simple_identifier) @declared . ":" (_) @type .) @_whole
 (#not-match? @_whole "\\.\\.\\.$"))
(_ (parameter (simple_identifier) @parameter . ":") . "=" . (_) @visible.after)
(lambda_parameter name: (simple_identifier) @parameter)
(lambda_parameter (simple_identifier) @declared . ":" (_) @type .)
(capture_list_item name: (_) @variable value: (_) @value) @visible.after
[(computed_setter (simple_identifier) @parameter) (willset_clause (simple_identifier) @parameter)
 (didset_clause (simple_identifier) @parameter)]

(parameter external_name: (_) @keyword)
(parameter . (simple_identifier) @takes.label) @takes
(_ (parameter . (simple_identifier) @takes.label) @takes.optional . "=")
(parameter . (simple_identifier) @takes.label "...") @takes.rest
(_ "func" name: (simple_identifier) @overload @space.function)
(init_declaration "init" @overload)
(_ "func" "->" . (_) @result)

; Variables. Of the patterns that bind one name, the one that makes it visible last has it.

(statements
  (_ name: (_ [bound_identifier: (_) @variable
               (pattern [(simple_identifier) @variable (pattern (simple_identifier) @variable)])])
     @visible.after))
(statements
  (_ name: (_ [bound_identifier: (_) @variable
               (pattern [(simple_identifier) @variable (pattern (simple_identifier) @variable)])])
     . (type_annotation)? . "=" . (_) @visible.after))
(_ item: (_ [(simple_identifier) @variable
             (pattern [(simple_identifier) @variable (pattern (simple_identifier) @variable)])]) @_item
   collection: (_) @visible.after
   (#not-match? @_item "^case"))
(_ (pattern bound_identifier: (_) @declared) . (type_annotation (_) @type .))
(_ name: (pattern bound_identifier: (_) @declared) . "=" . (_) @value)
(_ "typealias" (type_identifier) @declared "=" . (_) @value)
; A wrapper often holds a value that is called with labels.
((property_declaration (pattern bound_identifier: (_) @space.value)) @_whole
 (#not-match? @_whole "^@"))

(_ (value_binding_pattern) . bound_identifier: (_) @variable @visible.after)
(_ (value_binding_pattern) . bound_identifier: (_) @variable . "?"? . "=" . (_) @value @visible.after)
(_ (value_binding_pattern) . bound_identifier: (_) @variable . (type_annotation (_) @type .) . "=" . (_) @visible.after)
(_ "guard" bound_identifier: (_) @variable . "=" . (_) . (else)) @visible.after
; `if let a` uses the outer `a`.
((_ condition: (value_binding_pattern) . bound_identifier: (_) @declared @use @value . ["," "{" (else)]))

; The names after `case let`.
((_ (value_binding_pattern)
    [(pattern . (simple_identifier) @variable .) @_name
     (pattern (pattern . (simple_identifier) @variable .) @_name)
     (pattern (pattern (pattern . (simple_identifier) @variable .) @_name))] @visible.after) @_whole
 (#match? @_name "^[^.]")
 (#match? @_whole "^(case|let|var)\\b[^=]*$|^(if|guard|while)\\b"))
((_ condition: (pattern (simple_identifier) @variable .) @_name . ")" . "=" . (_) @visible.after)
 (#match? @_name "^[^.]"))

; Types

(inheritance_specifier (_) @base)
(_ declaration_kind: "extension" name: (_) @extended)
(user_type (type_identifier) @space.type)
(user_type (type_identifier) @receiver . (type_arguments)? . (type_identifier) @member)
(user_type . (type_identifier) @inner . (type_arguments) .) @same
[(optional_type . (_) @inner) (existential_type (_) @inner) (opaque_type (_) @inner)] @same
([(type_identifier) (simple_identifier)] @this.type @keyword
 (#eq? @keyword "Self"))

; Expressions

(self_expression) @this
(super_expression) @super
[(_ (try_operator) expr: (_) @inner) (_ "await" expr: (_) @inner) (_ target: (_) @inner operation: (bang))] @same
(_ "(" . value: (_) @inner . ")" !name) @same
(_ (as_operator) . (_) @inner) @instance

(_ target: (_) @receiver suffix: (navigation_suffix (simple_identifier) @member))
(_ target: (simple_identifier) @space.value suffix: (_))
; What stands before the dot of `.a` is not known. The grammar takes `.a.b` for `.(a.b)`.
(_ operation: "." @receiver
   target: [(simple_identifier) @member
            (_ . [(simple_identifier) @member (_ . [(simple_identifier) @member (_ . (simple_identifier) @member)])])])
[(pattern "." @receiver . (simple_identifier) @member) (_ condition: "." @receiver . (simple_identifier) @member)]
(_ (user_type) @receiver . "." . (simple_identifier) @member)

; The grammar takes `a + b(c)` for a call of `a + b`, so only some calls stand for their result.
((call_expression . (_) @callee (call_suffix) @call)
 (#not-match? @call "^\\["))
((call_expression . [(simple_identifier) (navigation_expression)] @callee (call_suffix) @_suffix) @call
 (#not-match? @_suffix "^\\["))
((call_expression . (_) @callee (call_suffix
                                  [(value_arguments (value_argument) @argument) (lambda_literal) @argument @trailing]) @call)
 (#not-match? @call "^\\["))
(constructor_expression (user_type (type_identifier) @callee . (type_arguments)? .)) @call
(constructor_expression
  (user_type (type_identifier) @callee . (type_arguments)? .)
  (_ [(value_arguments (value_argument) @argument) (lambda_literal) @argument @trailing])) @call
(value_argument value: (_) @inner) @same
(call_expression
  . [(simple_identifier) @space.function (_ suffix: (navigation_suffix (simple_identifier) @space.function))]
  (call_suffix (value_arguments "(" (value_argument name: (_)))))

(value_argument_label) @label
(_ (lambda_literal) . name: (simple_identifier) @label . ":")
(_ "@" (simple_identifier) @label . ":")
(tuple_type_item name: (simple_identifier) @keyword)
(_ name: (simple_identifier) @keyword . ":" . value: (_))
(enum_type_parameters (simple_identifier) @keyword . ":")
(_ (simple_identifier) @keyword . ":" . (pattern))
(_ "import" (identifier (simple_identifier) @keyword))
(directive (simple_identifier) @keyword)
(_ ["break" "continue"] . (simple_identifier) @keyword)
[(statement_label) (else) (catch_keyword) (where_keyword) (default_keyword) (throws) (throw_keyword)] @keyword
((simple_identifier) @keyword
 (#eq? @keyword "self"))

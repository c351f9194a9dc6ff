; Zig forbids shadowing, so a name can be in all of its scope.
; A function's body and a named or returned type have the scope of their declaration.
((_ [(block) (struct_declaration) (union_declaration) (enum_declaration) (opaque_declaration)] @scope) @_around
 (#not-match? @_around "^((pub|export|inline|noinline)\\s+)*(const|fn|return)\\s"))
(_ type: [(struct_declaration) (union_declaration) (enum_declaration) (opaque_declaration)] @scope)
[(if_statement) (if_expression) (if_type_expression) (else_clause) (for_statement) (for_expression) (while_statement)
 (while_expression) (catch_expression) (errdefer_statement) (switch_case) (function_signature)] @scope

(parameter name: (_) @parameter type: (_) @type)
(payload (identifier) @variable) @visible.after
(variable_declaration ["const" "var"] . (identifier) @variable)
(variable_declaration ["const" "var"] . (identifier) @declared . type: (_) @type)
((variable_declaration ["const" "var"] . (identifier) @declared "=" (expression) @value) @_statement
 (#match? @_statement "^[\\w\\s]+="))
(_ condition: (_) @value . (payload . (identifier) @declared))
(for_statement . (_) @value (payload . (identifier) @declared))
(container_field name: (_) @declared @space.field type: (_) @type)
(enum_declaration (container_field name: (_) @space.field))
(union_declaration (container_field name: (_) @space.field))
((function_declaration type: (_) @result) (#not-eq? @result "type"))

((builtin_function (builtin_identifier) @_name (arguments (string) @module @inner)) @same (#eq? @_name "@import"))
((source_file (variable_declaration "const" . (identifier) @alias !type "=" (expression) @value))
 (#match? @value "^(@import\\([^)]*\\)|[A-Za-z_]\\w*)(\\.\\w+)*$")
 (#not-match? @value "^(error\\.|(true|false|null|undefined)$)"))
(using_namespace_declaration (expression) @glob)

; Only in a type with a name: in any other, it would be taken for the type around that.
([(source_file (variable_declaration (builtin_function) @this.type))
  (variable_declaration "const" "=" (_ (variable_declaration (builtin_function) @this.type)))
  (function_declaration (block (expression_statement (return_expression
    (_ (variable_declaration (builtin_function) @this.type))))))]
 (#eq? @this.type "@This()"))
([(source_file (function_declaration (parameters (parameter
    [(builtin_function) @this.type (pointer_type (builtin_function) @this.type)]))))
  (variable_declaration "const" "=" (_ (function_declaration (parameters (parameter
    [(builtin_function) @this.type (pointer_type (builtin_function) @this.type)])))))
  (function_declaration (block (expression_statement (return_expression (_ (function_declaration (parameters (parameter
    [(builtin_function) @this.type (pointer_type (builtin_function) @this.type)]))))))))]
 (#eq? @this.type "@This()"))

; The grammar reads `[]a.B` as `([]a).B`, so a slice stands for its element, and its own members are left to a guess.
[(pointer_type (_) @inner .) (nullable_type (_) @inner .) (slice_type (_) @inner .) (array_type (_) @inner .)
 (error_union_type ok: (_) @inner) (index_expression object: (_) @inner) (range_expression right: (_) @inner)
 (parenthesized_expression (expression) @inner) (try_expression (_) @inner) (catch_expression . (_) @inner)
 (dereference_expression (_) @inner) (null_coercion_expression (_) @inner)
 (unary_expression operator: "&" argument: (_) @inner) (binary_expression left: (_) @inner operator: "orelse")] @same
((field_expression object: (_) @_object member: (_) @label) (#any-of? @label "len" "ptr") (#not-eq? @_object "self"))
; What `std.meta` makes of a type may be the project's own.
((_ type: (call_expression function: (_) @inner) @same) (#not-match? @inner "\\bmeta\\."))
(struct_initializer . (_) @inner) @instance
((builtin_function (builtin_identifier) @_name (arguments . (_) @inner)) @instance (#eq? @_name "@as"))

(field_expression object: (_) @receiver member: (_) @member)
(call_expression function: (_) @callee) @call
(call_expression function: (_) @callee "(" (expression) @argument) @call

; `.a` is a member of whichever type is expected there.
[(field_expression !object member: (_) @label) (field_initializer . (identifier) @label)
 (error_type (identifier) @label) (error_set_declaration (identifier) @label @space.field)]
(struct_initializer . (_) @label.owner
  (initializer_list (assignment_expression left: (field_expression !object member: (_) @label))))
(_ type: (_) @label.owner "="
  [(field_expression !object member: (_) @label)
   (call_expression function: (field_expression !object member: (_) @label))
   (anonymous_struct_initializer
     (initializer_list (assignment_expression left: (field_expression !object member: (_) @label))))])
(function_declaration type: (_) @label.owner body: (block (expression_statement (return_expression
  (anonymous_struct_initializer
    (initializer_list (assignment_expression left: (field_expression !object member: (_) @label))))))))

[(builtin_identifier) @keyword (block_label (_) @keyword) (break_label (_) @keyword)]
; `@"a b"` is no word.
[(field_expression member: (identifier (string)) @use) (expression/identifier (string)) @use]

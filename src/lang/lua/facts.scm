[(function_declaration) (function_definition)] @scope.function
[(for_statement) (repeat_statement)] @scope
; What a `repeat` declares, its condition still sees.
[(do_statement (block) @scope) (while_statement (block) @scope) (if_statement (block) @scope)
 (elseif_statement (block) @scope) (else_statement (block) @scope)]

(parameters name: (_) @parameter)
(variable_declaration [(variable_list name: (_) @variable) (assignment_statement (variable_list name: (_) @variable))]) @visible.after
(function_declaration "local" @visible.after name: (_) @variable)
(for_numeric_clause name: (_) @variable) @visible.after
(for_generic_clause (variable_list name: (_) @variable)) @visible.after
; After `local f`, the name means the function that it is given too.
(_ (variable_declaration (variable_list name: (_) @_announced)) @visible.after
   [(function_declaration name: (identifier) @variable)
    (assignment_statement (variable_list . (identifier) @variable .) (expression_list . (function_definition)))]
   (#eq? @_announced @variable))
[(attribute (_) @keyword) (goto_statement (_) @keyword) (label_statement (_) @keyword)]

(assignment_statement
  (variable_list . [(identifier) @declared (dot_index_expression field: (_) @declared)])
  (expression_list . (_) @value))
(assignment_statement (variable_list (identifier) @assigned))
(parenthesized_expression (expression) @inner) @same

(table_constructor) @object
((field name: (identifier) @field @declared value: (_) @value) @_field (#not-match? @_field "^\\["))
; In a table that a call is handed, a key may stand for another table's.
((arguments (table_constructor (field name: (identifier) @use @label value: (_) @_value) @_field))
 (#not-match? @_field "^\\[")
 (#not-match? @_value "^function\\b"))
((identifier) @this (#eq? @this "self"))
((function_declaration name: (dot_index_expression table: (_) @value) parameters: (parameters . name: (_) @declared))
 (#eq? @declared "self"))
; A table with a metatable has its own members. One that has none stands for what it inherits from.
((function_call name: (identifier) @_name arguments: (arguments . (_) @inner)) @same
 (#eq? @_name "setmetatable")
 (#not-eq? @inner "{}"))
((function_call name: (identifier) @_name arguments: (arguments . (_) @_table . (variable) @inner)) @same
 (#eq? @_name "setmetatable")
 (#eq? @_table "{}"))
((function_call name: (identifier) @_name
   arguments: (arguments . (_) @_table . (table_constructor (field name: (_) @_key value: (variable) @inner)))) @same
 (#eq? @_name "setmetatable")
 (#eq? @_table "{}")
 (#eq? @_key "__index"))

((function_call name: (identifier) @_name arguments: (arguments . (string content: (_) @module @inner) .)) @same
 (#eq? @_name "require"))
((assignment_statement (variable_list . (_) . name: (identifier) @declared)
   (expression_list . (function_call name: (_) @_name
     arguments: (arguments . (identifier) @_called . (string content: (_) @module @value))) .))
 (#eq? @_name "pcall")
 (#eq? @_called "require"))
(chunk (return_statement (expression_list . [(variable) (function_call)] @export)))
; An export needs a name, and the outline calls this table `return`.
(chunk (return_statement "return" @declared @use @export (expression_list . (table_constructor) @value .)))
; `return { a = a }` passes a name on.
((chunk (return_statement (expression_list
   (table_constructor (field name: (identifier) @alias value: (variable) @value) @_field))))
 (#not-match? @_field "^\\["))

; `function M.add()` uses `M`.
[(dot_index_expression table: (identifier) @use) (method_index_expression table: (identifier) @use)]
[(dot_index_expression table: (_) @receiver) (method_index_expression table: (_) @receiver)]
(function_call name: (_) @callee arguments: (_) @arguments)

[(function_declaration) (function_definition)] @scope.function
[(for_statement) (repeat_statement)] @scope
; What a `repeat` declares, its condition still sees.
[(do_statement (block) @scope) (while_statement (block) @scope) (if_statement (block) @scope)
 (elseif_statement (block) @scope) (else_statement (block) @scope)]

(parameters name: (_) @parameter)
(variable_declaration [(variable_list name: (_) @variable) (assignment_statement (variable_list name: (_) @variable))]) @visible.after
(for_numeric_clause name: (_) @variable) @visible.after
(for_generic_clause (variable_list name: (_) @variable)) @visible.after
[(attribute (_) @keyword) (goto_statement (_) @keyword) (label_statement (_) @keyword)]

((field name: (_) @label) @_field (#not-match? @_field "^\\["))
; `function M.add()` uses `M`.
[(dot_index_expression table: (identifier) @use) (method_index_expression table: (identifier) @use)]
[(dot_index_expression table: (_) @receiver) (method_index_expression table: (_) @receiver)]
(function_call name: (_) @callee arguments: (_) @arguments)

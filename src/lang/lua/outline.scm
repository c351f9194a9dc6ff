; Names are spelled as lua-language-server spells them, so that a key is the same from either.

((function_declaration name: (method_index_expression) @name parameters: (_) @header.end) @method
 (#set! owner_in_name))
((function_declaration name: (_) @name parameters: (_) @header.end) @function
 (#set! owner_in_name))
(variable_declaration
  (assignment_statement
    (variable_list . name: (_) @name . (attribute)? .)
    (expression_list . (function_definition parameters: (_) @header.end) .))) @function
((assignment_statement
   (variable_list . [(identifier) (dot_index_expression)] @name .)
   (expression_list . (function_definition parameters: (_) @header.end) .)) @function
 (#match? @name "^[\\w.]+$")
 (#set! owner_in_name))

; In a table that a statement only hands to a call, a function is a callback.
([(chunk (function_call (arguments (table_constructor
    (field name: (identifier) @name value: (function_definition parameters: (_) @header.end)) @function))))
  (block (function_call (arguments (table_constructor
    (field name: (identifier) @name value: (function_definition parameters: (_) @header.end)) @function))))]
 (#not-match? @function "^\\[")
 (#set! local))
((field name: (identifier) @name value: (function_definition parameters: (_) @header.end)) @function
 (#not-match? @function "^\\["))
(field "[" @name name: (string) "]" @name value: (function_definition parameters: (_) @header.end)) @function
; What a module returns has no name but this.
(chunk (return_statement "return" @name (expression_list . (function_definition parameters: (_) @header.end) .)) @function)
(function_definition parameters: (_) @header.end) @function

; The first two names of `local f, g = function…`.
(variable_declaration
  [(assignment_statement (variable_list . name: (_) @name) (expression_list . (function_definition)))
   (assignment_statement (variable_list . (_) . name: (_) @name) (expression_list . (_) . (function_definition)))]) @function
(variable_declaration (assignment_statement (variable_list name: (_) @name) (expression_list) @body)) @variable
(variable_declaration (variable_list name: (_) @name)) @variable
((assignment_statement (variable_list [(identifier) (dot_index_expression)] @name) (expression_list) @body) @variable
 (#match? @name "^[\\w.]+$")
 (#set! owner_in_name))
(chunk (return_statement "return" @name (expression_list . (table_constructor) @body .)) @variable)

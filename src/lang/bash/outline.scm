; One that another function defines is global all the same.
((function_definition name: (_) @name body: (_) @body) @function (#set! promoted))

; Not an assignment before a command or in a subshell, nor one that appends or sets an element.
[(program (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (list (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (if_statement (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (elif_clause (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (else_clause (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (case_item (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (do_group (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (compound_statement (variable_assignment name: (variable_name) @name "=" @header.end) @variable)
 (variable_assignments (variable_assignment name: (variable_name) @name "=" @header.end) @variable)]
(declaration_command (variable_assignment name: (variable_name) @name "=" @header.end)) @variable
; With no value, `export` and `readonly` only mark a variable, and these options only ask about a name.
((declaration_command ["declare" "typeset"] (variable_name) @name) @variable
 (#not-match? @variable "^\\w+(\\s+-\\w+)*\\s+-\\w*[fFp]"))

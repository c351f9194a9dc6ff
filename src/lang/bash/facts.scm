; In a function, `declare` is `local` unless it has one of these options.
(declaration_command "local" [(variable_name) @variable (variable_assignment name: (variable_name) @variable)]) @visible.after
((declaration_command ["declare" "typeset"]
   [(variable_name) @variable (variable_assignment name: (variable_name) @variable)]) @_command
 (#not-match? @_command "^\\w+(\\s+-\\w+)*\\s+-\\w*[fFgp]"))

(function_definition name: (_) @space.function)
(command name: (command_name (word) @use @space.function @callee)) @call
(command name: (command_name (word) @callee) argument: (_) @argument) @call
((_ (variable_name) @space.value) @_around (#not-match? @_around "^(export|readonly|declare|typeset|unset)\\s+-\\w*[fF]"))
((_ (variable_name) @space.function) @_around (#match? @_around "^(export|readonly|declare|typeset|unset)\\s+-\\w*[fF]"))

; Any word but a command's name is text, which may name something: `trap cleanup EXIT`, `read line`.
((_ (word) @label) @_around (#not-eq? @_around @label))
((string . (string_content) @use @label .) (#match? @label "^[A-Za-z_][\\w:-]*$"))
[(heredoc_start) (heredoc_end) (regex) (extglob_pattern)] @keyword

((command name: (_) @_name . argument: (_) @module @glob) (#any-of? @_name "source" "."))

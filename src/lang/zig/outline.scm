; Types. A function that returns one is a generic type, so that the members of what it returns are its own.
(variable_declaration "const" . (identifier) @name "="
  [(struct_declaration "{" @body "}" @body) (union_declaration "{" @body "}" @body)
   (opaque_declaration "{" @body "}" @body)]) @struct
(variable_declaration "const" . (identifier) @name "="
  [(enum_declaration "{" @body "}" @body) (error_set_declaration "{" @body "}" @body)]) @enum
(function_declaration name: (_) @name
  body: (block (expression_statement (return_expression [(struct_declaration) (union_declaration)]))) @body) @struct
(function_declaration name: (_) @name
  body: (block (expression_statement (return_expression (enum_declaration)))) @body) @enum
(function_declaration name: (_) @name type: (builtin_type "type") body: (_) @body) @type
((block (variable_declaration "const" . (identifier) @mark)) (#set! local))

; Any function can be called at compile time.
((function_declaration name: (_) @name body: (_)? @body) @function (#set! const_evaluated))
((function_declaration name: (_) @mark type: (_) @_result) (#match? @_result "^!") (#set! inferred))
((function_declaration "inline" name: (_) @mark) (#set! expanded))
((function_declaration name: (_) @mark [(parameters) (calling_convention)] @_header)
 (#match? @_header "\\b(comptime|anytype|[iI]nline)\\b")
 (#set! expanded))
; A generic type's functions are compiled for each use of it.
((return_expression
   (_ [(function_declaration name: (_) @mark) (variable_declaration (_ (function_declaration name: (_) @mark)))]))
 (#set! expanded))
; The fields of a type that is written out in a header are part of the signature.
((function_declaration name: (_) @mark [(parameters) (expression) (type_expression)] @shared) (#match? @shared "\\{"))

; The quotes keep a test apart from a function. In `test add`, `add` is a use.
(test_declaration (string) @name (block) @body) @function
((test_declaration "test" @name (block) @body) @function (#not-match? @function "^test\\s*\""))

; `_` leaves an enum open, and the grammar finds a field with no name in `{}`.
((enum_declaration (container_field name: (identifier) @name "="? @header.end) @variant)
 (#not-match? @name "^_?$")
 (#set! constant))
(variable_declaration "const" "=" (error_set_declaration (identifier) @name @variant))
((container_field name: (_) @name type: (_) "="? @header.end) @field (#set! const_evaluated))
((union_declaration (container_field name: (identifier) @name "="? @header.end) @field) (#not-eq? @name ""))
((container_field name: (_) @mark) @_field (#match? @_field "^comptime\\s") (#set! constant))
((union_declaration (container_field name: (_) @mark)) (#set! constant))

; Neither what stands in a block, nor an import that the file keeps to itself.
((_ (variable_declaration ["const" "var"] . (identifier) @name "="? @header.end) @variable) @_around
 (#not-match? @_around "^(\\{|comptime\\s+(const|var)\\s)")
 (#not-match? @variable "^const\\s+\\w+\\s*=\\s*@import\\([^)]*\\)[\\w.]*;"))
((variable_declaration "const" . (identifier) @mark) (#set! constant))
((variable_declaration "var" . (identifier) @mark !type) (#set! inferred))

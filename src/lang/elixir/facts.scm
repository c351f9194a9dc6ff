(source) @namespace
[(stab_clause) (else_block) (rescue_block) (catch_block) (after_block)] @scope
; A block ends before its `else` or `rescue`. A function that is defined under a condition is still the module's.
((do_block (_) @_last . "end") @scope @_block
 (#not-match? @_last "^(else|rescue|catch|after)\\b")
 (#not-match? @_block "\\n\\s*def(p|macrop?|guardp?|delegate|module)? "))
((do_block "do" @scope (_) @scope . (_) @_next) @_block
 (#match? @_next "^(else|rescue|catch|after)\\b")
 (#not-match? @_block "\\n\\s*def(p|macrop?|guardp?|delegate|module)? "))
((pair key: (_) @_key) @scope (#match? @_key "^(do|else):"))
((call target: (identifier) @_form) @scope (#any-of? @_form "for" "with"))
((call target: (identifier) @_form @scope
   [(do_block (_) @scope . (else_block)) (arguments (keywords . (pair) @scope . (pair)))])
 (#eq? @_form "with"))

((call target: (identifier) @_form (arguments . (alias) @alias @value @use .)) @visible.after (#eq? @_form "alias"))
((call target: (identifier) @_form
   (arguments . (dot right: [(alias) @alias @value @use (tuple (alias) @alias @value @use)]) .)) @visible.after
 (#eq? @_form "alias"))
((call target: (identifier) @_form (arguments . (_) @value (keywords (pair key: (_) @_key value: (alias) @alias)))) @visible.after
 (#any-of? @_form "alias" "require")
 (#match? @_key "^as:"))
; What `only:` and `except:` choose is known by name.
((call target: (identifier) @_form (arguments . (_) @glob) @_arguments)
 (#eq? @_form "import")
 (#not-match? @_arguments "only:|except:"))
((identifier) @this.type @keyword (#eq? @this.type "__MODULE__"))
(dot left: (atom) @module)

; A name with no arguments is a variable. Of two spaces for one name, the match that ends last has it, so some patterns
; take in the next node with `. _`.
(_ (identifier) @space.value)
(call target: (identifier) @space.function)
(dot right: (identifier) @space.function)
(binary_operator operator: "|>" right: (identifier) @space.function)
(binary_operator operator: "::" right: (identifier) @space.type)
(unary_operator operator: "@" operand: [(identifier) @space.field (call target: (identifier) @space.field (_))])

; Functions
(((call target: (identifier) @_define
    (arguments . [(identifier) @overload @space.function (call target: (identifier) @overload)
                  (binary_operator left: [(identifier) @overload @space.function (call target: (identifier) @overload)] "when")]))
  . _)
 (#match? @_define "^def(p|macrop?|guardp?|delegate)?$"))
((call target: (identifier) @_define
   (arguments . [(call (arguments (_) @takes)) (binary_operator left: (call (arguments (_) @takes)) "when")]))
 (#match? @_define "^def(p|macrop?|guardp?|delegate)?$")
 (#not-match? @takes "^#"))
(binary_operator operator: "\\\\") @takes.optional
((call target: (identifier) @keyword) (#match? @keyword "^def(p|macrop?|guardp?|delegate|module|protocol|impl)?$"))

; Calls
(dot left: (_) @receiver right: [(identifier) @member (alias) @member (tuple (alias) @member)])
(call target: [(identifier) (dot right: (_))] @callee (arguments) @arguments)
(call target: [(identifier) (dot right: (_))] @callee (do_block) @argument)
(binary_operator left: (_) @argument operator: "|>" right: [(identifier) @callee (call target: (_) @callee)])
(call target: (dot left: (alias) right: (identifier)) @callee .)
; `&f/2` is a call with two arguments, for which its own tokens stand.
((unary_operator operator: "&" operand: (binary_operator left: (_) @callee "/" right: (integer) @argument))
 (#not-eq? @argument "0"))
((unary_operator operator: "&" operand: (binary_operator left: (_) @callee "/" @argument right: (integer) @_arity))
 (#not-any-of? @_arity "0" "1"))
((unary_operator operator: "&" operand: (binary_operator left: (_) @callee "/" right: (integer) @spread))
 (#not-any-of? @spread "1" "2"))
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @space.function "/" right: (integer)))

; A query cannot say "at any depth", so each of the following goes twelve deep. What a call or a `^` holds is not bound.
(binary_operator left:
  [(identifier) @variable (_ !target !operand [(identifier) @variable (_ !target !operand
  [(identifier) @variable (_ !target !operand [(identifier) @variable (_ !target !operand
  [(identifier) @variable (_ !target !operand [(identifier) @variable (_ !target !operand
  [(identifier) @variable (_ !target !operand [(identifier) @variable (_ !target !operand
  [(identifier) @variable (_ !target !operand [(identifier) @variable (_ !target !operand
  [(identifier) @variable (_ !target !operand [(identifier) @variable (_ !target !operand
  (identifier) @variable)])])])])])])])])])])])] operator: ["=" "<-"]) @visible.after
((_ (_ (stab_clause left: (arguments
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  (identifier) @parameter)])])])])])])])])])])])])))) @_form
 (#not-match? @_form "^cond\\b"))
(stab_clause left: (binary_operator left: (arguments
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  (identifier) @parameter)])])])])])])])])])])])])))
((call target: (identifier) @_define (arguments . (call (arguments
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  (identifier) @parameter)])])])])])])])])])])])]))))
 (#match? @_define "^def(p|macrop?|guardp?|delegate)?$"))
((call target: (identifier) @_define (arguments . (binary_operator left: (call (arguments
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  [(identifier) @parameter (_ !target !operand [(identifier) @parameter (_ !target !operand
  (identifier) @parameter)])])])])])])])])])])])])) "when")))
 (#match? @_define "^def(p|macrop?|guardp?|delegate)?$"))
(((unary_operator operand: (call target: (identifier) @_attribute (arguments
  [(identifier) @space.type (_ [(identifier) @space.type (_ [(identifier) @space.type (_ [(identifier) @space.type (_
  [(identifier) @space.type (_ [(identifier) @space.type (_ [(identifier) @space.type (_ [(identifier) @space.type (_
  [(identifier) @space.type (_ [(identifier) @space.type (_ [(identifier) @space.type (_ [(identifier) @space.type (_
  (identifier) @space.type)])])])])])])])])])])])]))) . _)
 (#any-of? @_attribute "spec" "type" "typep" "opaque" "callback" "macrocallback"))
(((unary_operator operand: (call target: (identifier) @_attribute (arguments
    (binary_operator left: [(identifier) @space.function (call target: (identifier) @space.function)
                            (binary_operator left: (call target: (identifier) @space.function) "::")]))))
  . _)
 (#any-of? @_attribute "spec" "callback" "macrocallback"))

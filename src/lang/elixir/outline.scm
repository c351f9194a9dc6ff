((call target: (identifier) @_define (arguments . (alias) @name (keywords)? @body) (do_block)? @body) @module
 (#any-of? @_define "defmodule" "defprotocol")
 (#set! owner_in_name) (#set! joined_steps))
((call target: (identifier) @_define (arguments . (alias) @name) (do_block)? @body) @impl
 (#eq? @_define "defimpl")
 (#set! joined_steps))

((call target: (identifier) @_define
   (arguments . [(identifier) @name (call target: (identifier) @name)
                 (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")] (keywords)? @body)
   (do_block)? @body) @function
 (#any-of? @_define "def" "defp")
 (#not-eq? @name "unquote")
 (#set! joined_steps))
((call target: (identifier) @_define (arguments . (binary_operator operator: _ @name) (keywords)? @body) (do_block)? @body) @function
 (#any-of? @_define "def" "defp")
 (#not-eq? @name "when"))
((call target: (identifier) @_define (arguments . [(identifier) @name (call target: (identifier) @name)])) @function
 (#eq? @_define "defdelegate")
 (#not-eq? @name "unquote")
 (#set! joined_steps))
((call target: (identifier) @_define
   (arguments . [(identifier) @name (call target: (identifier) @name)
                 (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")] (keywords)? @body)
   (do_block)? @body) @macro
 (#any-of? @_define "defmacro" "defmacrop")
 (#not-eq? @name "unquote")
 (#set! expanded) (#set! joined_steps))
((call target: (identifier) @_define (arguments . (binary_operator operator: _ @name) (keywords)? @body) (do_block)? @body) @macro
 (#any-of? @_define "defmacro" "defmacrop")
 (#not-eq? @name "when")
 (#set! expanded))
((call target: (identifier) @_define (arguments . (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when" right: (_) @body))) @macro
 (#any-of? @_define "defguard" "defguardp")
 (#set! expanded) (#set! joined_steps))

((unary_operator operator: "@" operand: (call target: (identifier) @_attribute
   (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")))) @type
 (#any-of? @_attribute "type" "typep" "opaque")
 (#set! joined_steps))
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute
   (arguments [(binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")
               (binary_operator left: (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::") operator: "when")]))) @function
 (#any-of? @_attribute "callback" "macrocallback")
 (#set! prototype) (#set! joined_steps))
; Its value is compiled into the patterns and guards that name it.
((call target: (identifier) @_block
   (do_block (unary_operator operator: "@" operand: (call target: (identifier) @name (arguments) @body)) @variable))
 (#any-of? @_block "defmodule" "defprotocol" "defimpl" "if" "unless")
 (#not-any-of? @name
   "after_compile" "after_verify" "before_compile" "behaviour" "callback" "compile" "deprecated" "derive" "describetag"
   "dialyzer" "doc" "enforce_keys" "external_resource" "fallback_to_any" "file" "impl" "macrocallback" "moduledoc"
   "moduletag" "nifs" "on_definition" "on_load" "opaque" "optional_callbacks" "spec" "tag" "type" "typedoc" "typep" "vsn")
 (#set! constant) (#set! joined_steps))

((unary_operator operator: "@" operand: (call target: (identifier) @_attribute (arguments (alias) @base)))
 (#eq? @_attribute "behaviour"))
((do_block (call target: (identifier) @_macro) @invocation)
 (#any-of? @_macro "use" "defstruct" "defexception"))

((call target: (identifier) @_define (arguments . [(identifier) @mark (call target: (identifier) @mark)
   (binary_operator left: [(identifier) @mark (call target: (identifier) @mark)] operator: "when")]))
 (#any-of? @_define "defp" "defmacrop" "defguardp")
 (#set! private))
; With `*` for what stands between, a long run of attributes would take seconds.
(((unary_operator) @doc .
  [(comment) (unary_operator)]? @_between . [(comment) (unary_operator)]? @_between . [(comment) (unary_operator)]? @_between .
  (call (arguments . [(identifier) @mark (call target: (_) @mark) (_ left: [(identifier) @mark (call target: (identifier) @mark)])])))
 (#match? @doc "^@doc\\s+[\"~]")
 (#match? @_between "^(#|@(spec|impl|deprecated|dialyzer|doc \\w+:))"))
(((unary_operator) @shared .
  [(comment) (unary_operator)]? @_between . [(comment) (unary_operator)]? @_between . [(comment) (unary_operator)]? @_between .
  (call (arguments . [(identifier) @mark (call target: (_) @mark) (_ left: [(identifier) @mark (call target: (identifier) @mark)])])))
 (#match? @shared "^@spec\\b")
 (#match? @_between "^(#|@(spec|impl|deprecated|dialyzer|doc))"))
(((unary_operator) @doc .
  (unary_operator operand: (_ (_ (_ left: [(identifier) @mark (call target: (_) @mark) (_ left: (call target: (_) @mark))])))))
 (#match? @doc "^@(type)?doc\\s+[\"~]"))

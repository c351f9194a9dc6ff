; In this grammar a pattern compiles many times sooner with `_` for its parent.

(_ declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @class
(_ declaration_kind: "struct" name: (_) @name body: (_) @body) @struct
(_ declaration_kind: "enum" name: (_) @name body: (_) @body) @enum
(_ declaration_kind: "protocol" name: (_) @name body: (_) @body) @interface
((_ declaration_kind: "extension" name: (_) @name body: (_) @body) @impl
 (#set! owner_in_name))
(inheritance_specifier) @base
(typealias_declaration (type_identifier) @name) @type
(associatedtype_declaration (type_identifier) @name) @type

; A result is in the field `name` too.
(_ "func" name: _ @name "(" body: (_)? @body) @function
(init_declaration "init" @name body: (_)? @body) @method
(deinit_declaration "deinit" @name body: (_) @body) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method
((macro_declaration (simple_identifier) @name definition: (_)? @body) @macro
 (#set! expanded))
(source_file (macro_invocation) @invocation)

(source_file
  (_ (value_binding_pattern) name: (_ [(simple_identifier) @name (pattern (simple_identifier) @name)])
     ["=" @header.end (computed_property) @body (willset_didset_block) @body]?) @variable)
[(class_body (_ name: (_ bound_identifier: (_) @name) computed_value: (_) @body) @property)
 (enum_class_body (_ name: (_ bound_identifier: (_) @name) computed_value: (_) @body) @property)]
[(class_body
   (_ (value_binding_pattern) name: (_ [(simple_identifier) @name (pattern (simple_identifier) @name)])
      ["=" @header.end (willset_didset_block) @body]?) @field)
 (enum_class_body
   (_ (value_binding_pattern) name: (_ [(simple_identifier) @name (pattern (simple_identifier) @name)])
      ["=" @header.end (willset_didset_block) @body]?) @field)]
(protocol_property_declaration (pattern (simple_identifier) @name)) @property
((enum_entry name: (_) @name raw_value: (_)? @body) @variant
 (#set! constant))

; No type is stated, or it is not in the header, since one statement has several names.
((_ name: (pattern bound_identifier: (_) @mark) . "=")
 (#set! inferred))
([(_ name: (pattern bound_identifier: (_) @mark) ",") (_ "," name: (pattern bound_identifier: (_) @mark))]
 (#set! inferred))
((_ name: (pattern (pattern (simple_identifier) @mark)))
 (#set! inferred))
; `let a: Set = [1]` takes its type's arguments from its value.
((_ name: (pattern bound_identifier: (_) @mark) . (type_annotation) @_type . "=")
 (#match? @_type "^:\\s*[\\w.]+[?!]?$|\\b_\\b")
 (#not-match? @_type "^:\\s*(Bool|String|Character|U?Int\\d*|Double|(CG)?Float|TimeInterval|Data|Date|URL)\\b")
 (#set! inferred))

; Which accessors there are, and their effects, are part of the signature.
(_ ["subscript" @mark name: (pattern (simple_identifier) @mark)]
   [(computed_property (_ [(getter_specifier) (setter_specifier) (modify_specifier)] @shared))
    (willset_didset_block "{" @shared)])

((_ (modifiers (attribute) @_attribute) ["subscript" @mark name: _ @mark name: (pattern (simple_identifier) @mark)])
 (#match? @_attribute "^@(inlinable|_transparent|_alwaysEmitIntoClient|backDeployed)\\b")
 (#set! expanded))
((_ (modifiers (visibility_modifier) @_access) [name: _ @mark name: (pattern (simple_identifier) @mark)])
 (#any-of? @_access "private" "fileprivate")
 (#set! private))
((statements (_ ["func" "typealias" declaration_kind: _] name: _ @mark))
 (#set! local))

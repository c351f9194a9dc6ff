; What only JavaScript has. The rest is in TypeScript's folder.

(formal_parameters (_) @parameter)

((assignment_expression left: (member_expression object: (_) @_exports property: (_) @export))
 (#any-of? @_exports "exports" "module.exports"))
((assignment_expression
   left: (_) @_exports
   right: [(identifier) @export.default
           (function_expression name: (_) @export.default)
           (class name: (_) @export.default)
           (object [(shorthand_property_identifier) @export
                    (method_definition name: (_) @export)
                    (pair key: (_) @alias value: (identifier) @export)])])
 (#eq? @_exports "module.exports"))

; What TypeScript and JavaScript share.

[(function_declaration) (generator_function_declaration) (function_expression) (generator_function) (arrow_function)
 (method_definition) (class_static_block)] @scope.function
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body) (class) (class_declaration)] @scope

(arrow_function parameter: (_) @parameter)
(catch_clause parameter: (_) @variable)
(lexical_declaration (variable_declarator name: (_) @variable))
(variable_declaration (variable_declarator name: (_) @variable.hoisted))
(for_in_statement kind: ["let" "const"] left: (_) @variable)
(for_in_statement kind: "var" left: (_) @variable.hoisted)
(pair_pattern key: (_) @unbound)
(assignment_pattern right: (_) @unbound)
(object_assignment_pattern right: (_) @unbound)
; `{ a } = b` reads a property too.
(shorthand_property_identifier_pattern) @use

(import_statement source: (string) @module) @import @from
(import_statement . source: (string) @import.module)
(import_clause (identifier) @import.default)
(namespace_import (identifier) @import.module)
(import_specifier name: (_) @import.name alias: (_)? @alias)

(export_statement source: (string) @module) @import @from @reexport
(export_statement "*" @import.everything)
(namespace_export (_) @import.module)
(export_specifier name: (_) @import.name @export alias: (_)? @alias)
(export_statement declaration: (_ name: (_) @export))
(export_statement declaration: (_ (variable_declarator name: (identifier) @export)))
(export_statement "default" [(identifier) @export.default (_ name: (_) @export.default)])
(export_statement "default" @export.default value: (_ !name) @_value (#not-match? @_value "^[\\w$]+$"))

((variable_declarator value: (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))) @import @from
 (#eq? @_require "require"))
((variable_declarator
   name: [(identifier) @import.module
          (object_pattern [(shorthand_property_identifier_pattern) @import.name
                           (pair_pattern key: (_) @import.name value: (identifier) @alias)])]
   value: (call_expression function: (identifier) @_require))
 (#eq? @_require "require"))

[(pair key: (property_identifier) @label) (pair_pattern key: (property_identifier) @label)]
(member_expression object: (_) @receiver)
(call_expression function: (_) @callee arguments: [(arguments) @arguments (template_string) @argument])
((call_expression function: (member_expression object: (_) @callee property: (_) @_method) arguments: (_) @argument)
 (#any-of? @_method "call" "apply"))
(new_expression constructor: (_) @callee arguments: (_) @arguments)
(new_expression constructor: (_) @callee !arguments)
(decorator [(identifier) (member_expression)] @callee)
[(true) (false) (null)] @keyword

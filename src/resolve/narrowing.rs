//! What is left of a type after a test of it.

use super::Resolver;
use super::types::{Class, Given, Type};

impl<'w> Resolver<'w> {
    /// The type of a value that was of the type `declared`, and has been shown to be like `shown`.
    pub(super) fn narrowed(&self, declared: &Type<'w>, shown: &Type<'w>) -> Type<'w> {
        let narrow_to = |shown: &Type<'w>| {
            let Some(class) = shown.class() else { return shown.clone() };
            let is_already =
                |arm: &&Type<'w>| arm.class().is_some_and(|own| self.descends_from(own.shape, class.shape));
            let already: Vec<Type<'w>> = declared.arms().iter().filter(is_already).cloned().collect();
            if !already.is_empty() {
                return Type::either(already);
            }
            let (open, mut given) = (self.own_class(class.shape), Given::default());
            let variables = self.variables_of(class.shape);
            let seen = declared.class().and_then(|own| self.view_as(&open, own.shape));
            if let Some(seen) = seen.as_ref().filter(|_| class.arguments.is_empty()) {
                self.unify(
                    &Type::Object(seen.clone()),
                    declared,
                    &|variable| variables.contains(&variable),
                    &mut given,
                );
                let arguments = variables.iter().map_while(|&variable| given.get(variable).cloned());
                return Type::Object(Class { shape: class.shape, arguments: arguments.collect() });
            }
            match declared.class().filter(|_| seen.is_none()) {
                Some(_) if class.shape.name.is_none() => Type::both([declared.clone(), shown.clone()]),
                Some(_) => Type::both([shown.clone(), declared.clone()]),
                None => shown.clone(),
            }
        };
        match shown {
            Type::Unknown => declared.clone().likely(),
            // The project's class may be a library's heir.
            Type::Foreign(..) if declared.may_hold_ours() && *declared != Type::Unknown => {
                Type::both([declared.clone(), shown.clone()])
            }
            _ => Type::either(shown.arms().iter().map(narrow_to)),
        }
    }

    /// The same where it has been shown not to be.
    pub(super) fn without(&self, declared: Type<'w>, ruled_out: &Type<'w>) -> Type<'w> {
        // A table of a standard library has one generic class for several.
        let is_exact = |class: &&Class<'w>| !class.shape.source.is_standard() || class.shape.type_parameters.is_empty();
        let is_ruled_out = |arm: &Type<'w>| {
            let mut classes = ruled_out.arms().iter().filter_map(Type::class).filter(is_exact);
            arm.class().is_some_and(|own| classes.any(|class| self.descends_from(own.shape, class.shape)))
        };
        match Type::either(declared.arms().iter().filter(|arm| !is_ruled_out(arm)).cloned()) {
            left if left == Type::Nothing || !ruled_out.is_known() => declared,
            left => left,
        }
    }
}

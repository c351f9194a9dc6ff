//! A function's parameters, and whether a call's arguments fit them.

use crate::model::{Takes, Word, is_word_character, nesting};

#[derive(Clone)]
pub struct Parameter<'a> {
    /// Empty where it has only a type.
    pub name: &'a str,
    /// What a call may name it by.
    pub label: Option<&'a str>,
    pub is_positional: bool,
    pub stated: Vec<&'a str>,
    /// What stands beside its name: its modifiers, or the rest of a pattern.
    pub marks: Vec<&'a str>,
    pub default: Vec<&'a str>,
    /// The rest of the named arguments, where it is not positional.
    pub takes: Takes,
}

/// Splits at each `separator` outside brackets. A `<` opens one only if it is closed.
pub fn pieces<'t, 'a>(tokens: &'t [&'a str], separator: &str) -> Vec<&'t [&'a str]> {
    let (mut open, mut at) = (Vec::new(), 0);
    let all = tokens.split(|&token| {
        at += 1;
        match (token, nesting(token, false)) {
            ("<", _) if tokens[at..].iter().take_while(|next| **next != "=").any(|next| *next == ">") => {
                open.push(token)
            }
            (">", _) => _ = open.pop_if(|last| *last == "<"),
            (_, 1) => open.push(token),
            (_, -1) => while open.pop().is_some_and(|last| last == "<") {},
            _ => {}
        }
        open.is_empty() && token == separator
    });
    all.filter(|piece| !piece.is_empty()).collect()
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

impl<'a> Parameter<'a> {
    pub fn positional(name: &'a str, stated: &[&'a str], takes: Takes) -> Self {
        Self {
            name,
            label: None,
            is_positional: true,
            stated: stated.to_vec(),
            marks: Vec::new(),
            default: Vec::new(),
            takes,
        }
    }

    /// `name: Type = default`, after any modifiers.
    pub fn name_first(tokens: &[&'a str]) -> Self {
        let (declared, has_default) = without_default(tokens);
        let pattern = pieces(declared, ":").first().copied().unwrap_or_default();
        let stated = declared.get(pattern.len() + 1..).unwrap_or_default();
        let takes = match () {
            () if pattern.contains(&"...") && !pattern.contains(&"{") && !pattern.contains(&"[") => Takes::Rest,
            () if has_default || pattern.last() == Some(&"?") => Takes::OneOrNone,
            () => Takes::One,
        };
        let name = *pattern.iter().rfind(|token| is_word(token)).unwrap_or(&"");
        let is_plain = !pattern.contains(&"{");
        let marks = pattern
            .iter()
            .copied()
            .filter(|token| !(matches!(*token, "?" | "..." | "*") || (is_plain && *token == name)));
        Self {
            marks: marks.collect(),
            default: tokens[declared.len()..].to_vec(),
            ..Self::positional(name, stated, takes)
        }
    }

    /// `Type name = default`, where the name may be missing.
    pub fn type_first(tokens: &[&'a str], may_lack_name: impl Fn(&str) -> bool) -> Self {
        let (declared, has_default) = without_default(tokens);
        let before_brackets = declared.iter().rposition(|token| !matches!(*token, "[" | "]"));
        let name = before_brackets.filter(|&at| is_word(declared[at]) && !may_lack_name(declared[at]));
        let name = name.filter(|&at| at > 0 && declared[at - 1] != "::" || declared[at].starts_with('$'));
        let others = declared.iter().enumerate().filter(|&(at, token)| Some(at) != name && *token != "...");
        let takes = match () {
            () if declared.contains(&"...") => Takes::Rest,
            () if has_default => Takes::OneOrNone,
            () => Takes::One,
        };
        Self::positional(name.map_or("", |at| declared[at]), &Vec::from_iter(others.map(|(_, token)| *token)), takes)
    }

    /// The same, where a call may also name it.
    pub fn nameable(self) -> Self {
        Self { label: Some(self.name).filter(|_| self.takes != Takes::Rest), ..self }
    }

    /// The same, where a call must name it.
    pub fn only_named(self) -> Self {
        Self { is_positional: false, ..self.nameable() }
    }

    pub fn taking_the_rest_if(self, does: bool) -> Self {
        if does { Self { takes: Takes::Rest, label: None, ..self } } else { self }
    }
}

fn without_default<'t, 'a>(tokens: &'t [&'a str]) -> (&'t [&'a str], bool) {
    let declared = pieces(tokens, "=").first().copied().unwrap_or_default();
    (declared, declared.len() < tokens.len())
}

/// What a call passes, without its receiver.
#[derive(Clone)]
pub struct Arguments {
    pub positional: usize,
    pub labels: Vec<Word>,
    /// One more that follows the brackets, and may be no parameter's.
    pub has_trailing: bool,
    /// Any number more.
    pub has_spread: bool,
}

impl Arguments {
    pub fn fit(&self, parameters: &[Parameter<'_>], may_be_too_many: bool) -> bool {
        let (rests, mut open): (Vec<&Parameter<'_>>, Vec<_>) =
            parameters.iter().partition(|one| one.takes == Takes::Rest);
        let has_rest = |is_positional: bool| rests.iter().any(|rest| rest.is_positional == is_positional);
        let mut take = |is_it: &dyn Fn(&Parameter<'_>) -> bool| {
            open.iter().position(|one| is_it(one)).map(|at| open.remove(at)).is_some()
        };
        let are_placed =
            (0..self.positional).all(|_| take(&|one| one.is_positional) || has_rest(true) || may_be_too_many);
        let is_named_so = |one: &Parameter<'_>, label: Word| {
            one.label.is_some_and(|own| [own, own.trim_start_matches('$')].map(Word::of).contains(&label))
        };
        let are_named = match parameters.iter().any(|one| one.label.is_some()) || self.labels.is_empty() {
            true => self.labels.iter().all(|&label| take(&|one| is_named_so(one, label)) || has_rest(false)),
            // They may be gathered into one argument.
            false => take(&|one| one.is_positional) || !rests.is_empty() || may_be_too_many,
        };
        let missing = open.iter().filter(|one| one.takes == Takes::One).count();
        are_placed && are_named && (self.has_spread || missing <= usize::from(self.has_trailing))
    }
}

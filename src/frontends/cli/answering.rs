//! The commands that answer a question: each calls its tool, prints the reply, and has an exit status.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::definition::{Changed, Command, Common};
use super::{ANSWERED, FAILED, NOTHING_MATCHED, doctor, print, requests, terminal};
use crate::broker::{Backends, Broker, Caller, Snapshot, check_up};
use crate::model::{ErrorCode, Result};
use crate::tools::changed_symbols::{self, ChangedSymbols, to_markdown};
use crate::tools::document_symbols::{self, DocumentSymbols};
use crate::tools::find_definition::FindDefinition;
use crate::tools::find_references::{self, FindReferences};
use crate::tools::get_source::{self, GetSource};
use crate::tools::search_symbol::{self, SearchSymbol};
use crate::tools::search_text::{self, SearchText};
use crate::tools::{
    Answer, DEFAULT_BUDGET, Format, Pen, Reader, SourceOptions, Tool, Toolbox, checked, either, without_panics,
};

struct Printer<'a> {
    broker: &'a Arc<Broker>,
    common: &'a Common,
    prints_json: bool,
}

pub fn answer(broker: &Arc<Broker>, command: &Command, common: &Common) -> Result<u8> {
    let printer = |prints_json: bool| Printer { broker, common, prints_json };
    match command {
        Command::Search { name, mode, kind, max_results, filter, output } => {
            printer(output.json).ask::<SearchSymbol>(&search_symbol::Args {
                name: name.clone(),
                mode: *mode,
                kind: kind.clone(),
                filter: requests::filter(filter, output, broker),
                max_results: *max_results,
                skip: output.skip,
            })
        }
        Command::Outline { path, output } => {
            let (path, page) = (requests::from_here(path, broker), requests::page(output));
            printer(output.json).ask::<DocumentSymbols>(&document_symbols::Args {
                path,
                repo: output.repo.clone(),
                page,
            })
        }
        Command::Source { selection, body_only, context, revision, output } => {
            let bound = (!output.json).then_some(0);
            let options = SourceOptions {
                body_only: *body_only,
                context_lines: context.unwrap_or_default(),
                max_lines: bound,
                max_chars: bound,
                from_line: None,
                page: requests::page(output),
            };
            let selection = requests::selection(selection, output, broker);
            printer(output.json).ask::<GetSource>(&get_source::Args { selection, revision: revision.clone(), options })
        }
        Command::Changed { changed, output } => {
            printer(output.json).review(changed, requests::change(changed, output)?)
        }
        Command::Definition { place, output } => {
            printer(output.json).ask::<FindDefinition>(&requests::position(place, output, broker)?)
        }
        Command::References { selection, relation, depth, output } => {
            let (selection, page) = (requests::selection(selection, output, broker), requests::page(output));
            printer(output.json).ask::<FindReferences>(&find_references::Args {
                selection,
                relation: *relation,
                depth: *depth,
                page,
            })
        }
        Command::Grep { pattern, regex, filter, output } => {
            let (filter, page) = (requests::filter(filter, output, broker), requests::page(output));
            printer(output.json).ask::<SearchText>(&search_text::Args {
                pattern: pattern.clone(),
                regex: *regex,
                filter,
                page,
            })
        }
        Command::Call { tool, arguments } => printer(true).call(tool, requests::json(arguments)?),
        Command::Doctor { json } => printer(*json).doctor(),
        Command::Mcp(_) | Command::Lsp { .. } | Command::Completions { .. } | Command::Man => {
            unreachable!("these ask nothing")
        }
    }
}

fn status_of(answer: &dyn Answer) -> u8 {
    match answer.coverage() {
        None => FAILED,
        Some(_) if !answer.has_found_nothing() => ANSWERED,
        // As with grep: nothing was found, and not everything could be searched.
        Some(coverage) if !coverage.complete => FAILED,
        Some(_) => NOTHING_MATCHED,
    }
}

impl Printer<'_> {
    fn budget(&self) -> usize {
        let default = if self.prints_json { DEFAULT_BUDGET } else { usize::MAX };
        self.common.max_response_chars.map_or(default, |budget| budget as usize)
    }

    fn toolbox(&self, budget: usize) -> Toolbox {
        Toolbox::new(self.broker.clone(), budget, Format::Json)
    }

    fn pen(&self) -> Pen {
        Pen::new(Reader::Person, self.broker.repos().len() > 1)
    }

    fn show(&self, answer: &dyn Answer) -> Result<u8> {
        if self.prints_json {
            print(&terminal::json(&answer.to_json()))?;
        } else {
            let (mut out, mut remarks) = (self.pen(), self.pen());
            answer.render(if answer.coverage().is_some() { &mut out } else { &mut remarks });
            answer.render_remarks(&mut remarks);
            print(&out.finish())?;
            terminal::print_error(&remarks.finish());
        }
        Ok(status_of(answer))
    }

    fn ask<T: Tool<Args: Serialize>>(&self, args: &T::Args) -> Result<u8> {
        match terminal::with_progress(|caller| self.toolbox(self.budget()).ask::<T>(checked::<T>(args), caller)) {
            Ok(reply) => self.show(&reply),
            Err(error) if error.error_code == ErrorCode::SymbolNotFound => self.show(&error).map(|_| NOTHING_MATCHED),
            Err(error) => self.show(&error),
        }
    }

    fn call(&self, tool: &str, arguments: Value) -> Result<u8> {
        self.show(either(&terminal::with_progress(|caller| self.toolbox(self.budget()).call(tool, arguments, caller))))
    }

    fn review(&self, Changed { markdown, fail_on, .. }: &Changed, args: changed_symbols::Args) -> Result<u8> {
        let args = checked::<ChangedSymbols>(&args)
            .map(|checked| changed_symbols::Args { piped_diff: args.piped_diff, ..checked });
        // A comment chooses for itself what to leave out.
        let toolbox = self.toolbox(if *markdown { usize::MAX } else { self.budget() });
        let reply = match terminal::with_progress(|caller| toolbox.ask::<ChangedSymbols>(args, caller)) {
            Ok(reply) => reply,
            Err(error) => return self.show(&error),
        };
        if *markdown {
            print(&to_markdown(&reply, self.budget()))?;
        } else {
            self.show(&reply)?;
        }
        let summary = &reply.output.summary;
        if !fail_on.is_empty() && summary.uncompared_source_file_count > 0 {
            return Ok(FAILED);
        }
        Ok(u8::from(fail_on.iter().any(|class| summary.by_change[class] > 0)))
    }

    fn doctor(&self) -> Result<u8> {
        let check = |caller: &Caller| {
            let (snapshot, backends) = (Snapshot::new(self.broker, None), Backends::new(self.broker, None, caller));
            without_panics(|| {
                Ok(self.broker.repos().iter().flat_map(|repo| check_up(&snapshot, &backends, repo)).collect())
            })
        };
        let (report, mut pen) = (doctor::Report { languages: terminal::with_progress(check)? }, self.pen());
        doctor::render(&mut pen, &report);
        print(&if self.prints_json { terminal::json(&report) } else { pen.finish() }).map(|()| ANSWERED)
    }
}

//! The command line.

mod definition;
mod doctor;
mod markdown;
mod requests;
mod terminal;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use serde_json::{Value, json};

use super::default_root::default_root;
use super::mcp::http::Endpoint;
use super::text::pen::{Pen, Reader};
use super::{bridge, lsp, mcp, text};
use crate::broker::{Backends, Broker, Options, Snapshot, check_up};
use crate::model::{Error, ErrorCode, Result};
use crate::tools::{self, DEFAULT_BUDGET, DEFAULT_TEXT_BUDGET, Rendering, Toolbox};
use definition::{Cli, Command, Common, Format, Serving};
use requests::ToolCall;

const ANSWERED: u8 = 0;
const NOTHING_MATCHED: u8 = 1;
const FAILED: u8 = 2;

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let status = execute(&cli).unwrap_or_else(|error| {
        let mut pen = Pen::new(Reader::Person, false);
        text::answer(
            &mut pen,
            "",
            &json!({"success": false, "error": error.message, "suggestions": error.suggestions}),
        );
        terminal::print_error(&pen.finish());
        FAILED
    });
    ExitCode::from(status)
}

fn failed(error: io::Error) -> Error {
    Error::new(ErrorCode::InternalError, error.to_string())
}

fn print(text: &str) -> Result<()> {
    terminal::print(text).map_err(|error| failed(io::Error::other(format!("cannot write the output: {error}"))))
}

fn execute(Cli { command, common }: &Cli) -> Result<u8> {
    if let Some(document) = generated(command).map_err(failed)? {
        return print(&String::from_utf8_lossy(&document)).map(|()| ANSWERED);
    }
    let is_resident = matches!(command, Command::Mcp(_) | Command::Lsp { .. });
    terminal::start_logging(is_resident);
    let backend = serde_json::from_value(common.backend.to_lowercase().into()).unwrap_or_default();
    let broker =
        Broker::new(Options { config: common.config.clone(), backend, trusts_roots: common.trust, is_resident })?;
    for written in &common.root {
        let (slug, folder) = slug_and_folder(written);
        broker.add_root(folder, slug)?;
    }
    let mut empty_root = None;
    // An editor names its own folders.
    if common.root.is_empty() && !matches!(command, Command::Lsp { .. }) {
        let root = match default_root() {
            // It is run after installing, from anywhere, and needs no files.
            Err(_) if matches!(command, Command::Doctor { .. }) => {
                empty_root.insert(tempfile::tempdir().map_err(failed)?).path().to_owned()
            }
            root => root?,
        };
        broker.add_root(&root, None)?;
    }
    match command {
        Command::Mcp(serving) => serve(&broker, common, serving, false),
        Command::Lsp { serving, .. } => serve(&broker, common, serving, true),
        _ => {
            let status = answer(&broker, command, common);
            broker.close();
            // Freeing an index takes longer than many an answer.
            std::mem::forget(broker);
            status
        }
    }
}

fn generated(command: &Command) -> io::Result<Option<Vec<u8>>> {
    let mut document = Vec::new();
    match command {
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut Cli::command(), "symbroker", &mut document)
        }
        Command::Man => {
            clap_mangen::Man::new(Cli::command()).render(&mut document)?;
            for command in Cli::command().get_subcommands().filter(|command| command.get_arguments().next().is_some()) {
                let mut options = Vec::new();
                clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
                let heading = format!(".SH \"{} OPTIONS\"", command.get_name().to_uppercase());
                document.extend(String::from_utf8_lossy(&options).replace(".SH OPTIONS", &heading).bytes());
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(document))
}

/// A folder whose own name has `=` in it is taken as it is.
fn slug_and_folder(written: &Path) -> (Option<&str>, &Path) {
    match written.to_str().and_then(|written| written.split_once('=')) {
        Some((slug, folder)) if !written.is_dir() && !slug.is_empty() && !slug.contains(['/', '\\']) => {
            (Some(slug), Path::new(folder))
        }
        _ => (None, written),
    }
}

fn serve(broker: &Arc<Broker>, common: &Common, serving: &Serving, serves_editor: bool) -> Result<u8> {
    let roots = broker.clone();
    let rendering: Rendering = Arc::new(move |tool, reply| text::render(tool, reply, roots.repos().len() > 1));
    let budget = |default: usize| common.max_response_chars.map_or(default, |budget| budget as usize);
    let for_programs = Toolbox::new(broker.clone(), budget(DEFAULT_BUDGET));
    let for_agents = match serving.format {
        Format::Json => for_programs.clone(),
        Format::Text => {
            Toolbox { rendering: Some(rendering), ..Toolbox::new(broker.clone(), budget(DEFAULT_TEXT_BUDGET)) }
        }
    };
    let endpoint = serving.http.as_deref().map(|address| Endpoint::bind(address, &serving.allow_host)).transpose()?;
    let serving = async {
        match (endpoint, serves_editor) {
            (None, false) => mcp::stdio::serve(for_agents).await.map(|()| ANSWERED),
            (Some(endpoint), false) => endpoint.serve(for_agents).await.map(|()| ANSWERED),
            (None, true) => Ok(lsp::serve(for_programs).await),
            (Some(endpoint), true) => tokio::select! {
                status = lsp::serve(for_programs) => Ok(status),
                ended = endpoint.serve(for_agents) => ended.map(|()| FAILED),
            },
        }
    };
    bridge::serve(broker, serving).and_then(|outcome| outcome.unwrap_or(Ok(ANSWERED))).map_err(failed)
}

fn answer(broker: &Arc<Broker>, command: &Command, common: &Common) -> Result<u8> {
    let pen = || Pen::new(Reader::Person, broker.repos().len() > 1);
    let Some(ToolCall { tool, arguments, piped, prints_json }) = requests::tool_call(command, broker)? else {
        let check = |caller: &_| {
            tools::without_panics(|| {
                let (snapshot, backends) = (Snapshot::new(broker, None), Backends::new(broker, None, caller));
                Ok(broker.repos().iter().flat_map(|repo| check_up(&snapshot, &backends, repo)).collect())
            })
        };
        let (checkups, mut pen): (Vec<_>, _) = (terminal::with_progress(check)?, pen());
        doctor::report(&mut pen, &checkups);
        print(&if matches!(command, Command::Doctor { json: true }) {
            terminal::json(&json!({"languages": checkups}))
        } else {
            pen.finish()
        })?;
        return Ok(ANSWERED);
    };
    let budget = common
        .max_response_chars
        .map_or(if prints_json { DEFAULT_BUDGET } else { usize::MAX }, |budget| budget as usize);
    // A comment chooses for itself what to leave out.
    let prints_markdown = matches!(command, Command::Changed { changed, .. } if changed.markdown);
    let outcome = terminal::with_progress(|caller| {
        Toolbox { piped, ..Toolbox::new(broker.clone(), if prints_markdown { usize::MAX } else { budget }) }
            .call(tool, arguments, caller)
    });
    let (Ok(reply) | Err(reply)) = &outcome;
    if prints_json {
        print(&terminal::json(reply))?;
    } else if outcome.is_ok() && prints_markdown {
        print(&markdown::changes(reply, budget))?;
    } else {
        let (mut out, mut remarks) = (pen(), pen());
        text::answer(if outcome.is_ok() { &mut out } else { &mut remarks }, tool, reply);
        text::remarks(&mut remarks, reply);
        print(&out.finish())?;
        terminal::print_error(&remarks.finish());
    }
    Ok(exit_status(command, &outcome))
}

fn exit_status(command: &Command, outcome: &Result<Value, Value>) -> u8 {
    match (outcome, command) {
        (Err(error), Command::Source { .. } | Command::References { .. })
            if error["errorCode"] == "symbol_not_found" =>
        {
            NOTHING_MATCHED
        }
        (Err(_), _) => FAILED,
        (Ok(reply), Command::Changed { changed, .. })
            if !changed.fail_on.is_empty() && reply["summary"]["uncomparedSourceFileCount"] != 0 =>
        {
            FAILED
        }
        (Ok(reply), Command::Changed { changed, .. }) => {
            u8::from(changed.fail_on.iter().any(|class| reply["summary"]["byChange"][class] != 0))
        }
        (Ok(reply), _)
            if reply["paging"]["total"] != 0
                || !["results", "definitions", "references", "matches"].iter().any(|list| reply[list].is_array()) =>
        {
            ANSWERED
        }
        // As with grep: nothing was found, and not everything could be searched.
        (Ok(reply), _) if reply["coverage"]["complete"] == false => FAILED,
        (Ok(_), _) => NOTHING_MATCHED,
    }
}

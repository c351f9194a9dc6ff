//! The command line.

mod answering;
mod definition;
mod doctor;
mod requests;
mod terminal;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use super::default_root::default_root;
use super::mcp::http::Endpoint;
use super::{bridge, lsp, mcp};
use crate::broker::{Broker, Options};
use crate::model::{Error, ErrorCode, Result};
use crate::tools::pen::{Pen, Reader};
use crate::tools::{self, Answer, DEFAULT_BUDGET, DEFAULT_TEXT_BUDGET, ErrorReply, Toolbox};
use definition::{Cli, Command, Common, Format, Serving};

const ANSWERED: u8 = 0;
const NOTHING_MATCHED: u8 = 1;
const FAILED: u8 = 2;

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let status = execute(&cli).unwrap_or_else(|error| {
        let mut pen = Pen::new(Reader::Person, false);
        ErrorReply::from(error).render(&mut pen);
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
    let broker = Broker::new(Options {
        config: common.config.clone(),
        backend: common.backend,
        trusts_roots: common.trust,
        is_resident,
    })?;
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
            let status = answering::answer(&broker, command, common);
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
    let budget = |default: usize| common.max_response_chars.map_or(default, |budget| budget as usize);
    let for_programs = Toolbox::new(broker.clone(), budget(DEFAULT_BUDGET), tools::Format::Json);
    let for_agents = match serving.format {
        Format::Json => for_programs.clone(),
        Format::Text => Toolbox::new(broker.clone(), budget(DEFAULT_TEXT_BUDGET), tools::Format::Text),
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

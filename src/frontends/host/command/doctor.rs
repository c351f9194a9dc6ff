use serde::Serialize;

use crate::broker::Checkup;
use crate::servers::ServerState;
use crate::tools::pen::{BAD, BOLD, DIM, GOOD, Pen, WARNING};

#[derive(Serialize)]
pub struct Report {
    pub languages: Vec<Checkup>,
}

pub fn render(pen: &mut Pen, report: &Report) {
    for Checkup { language, grammar, is_in_root, servers } in &report.languages {
        pen.write(BOLD, language).plain(if *grammar { ": embedded grammar" } else { ": no grammar, needs a server" });
        pen.write(DIM, if *is_in_root { "" } else { " (no files here)" }).end_line();
        if servers.is_empty() {
            pen.indent(1).write(DIM, "no server is configured").end_line();
        }
        for server in servers {
            let (style, verdict) = match server.state {
                ServerState::Ready => (if server.error.is_some() { WARNING } else { GOOD }, "starts"),
                ServerState::Stopped => (DIM, "found, not started"),
                ServerState::Missing => (if *is_in_root { WARNING } else { DIM }, "not installed"),
                ServerState::Untrusted => (WARNING, "found, needs --trust"),
                _ => (BAD, "fails"),
            };
            pen.indent(1).plain(format_args!("{}: ", server.name)).write(style, verdict).end_line();
            for line in server
                .error
                .iter()
                .filter(|_| {
                    matches!(server.state, ServerState::Ready | ServerState::Failed) || server.install_hint.is_none()
                })
                .flat_map(|error| error.lines())
            {
                pen.indent(2).plain(line).end_line();
            }
            if let Some(hint) = server
                .install_hint
                .as_ref()
                .filter(|_| matches!(server.state, ServerState::Missing | ServerState::Failed))
            {
                pen.indent(2).plain(format_args!("to install: {hint}")).end_line();
            }
        }
    }
}

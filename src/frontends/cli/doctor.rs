use crate::broker::Checkup;
use crate::frontends::text::pen::{BAD, BOLD, DIM, GOOD, Pen, WARNING};

pub fn report(pen: &mut Pen, checkups: &[Checkup]) {
    for Checkup { language, grammar, is_in_root, servers } in checkups {
        pen.write(BOLD, language).plain(if *grammar { ": embedded grammar" } else { ": no grammar, needs a server" });
        pen.write(DIM, if *is_in_root { "" } else { " (no files here)" }).end_line();
        if servers.is_empty() {
            pen.indent(1).write(DIM, "no server is configured").end_line();
        }
        for server in servers {
            let (style, verdict) = match server.state {
                "ready" => (if server.error.is_some() { WARNING } else { GOOD }, "starts"),
                "stopped" => (DIM, "found, not started"),
                "missing" => (if *is_in_root { WARNING } else { DIM }, "not installed"),
                "untrusted" => (WARNING, "found, needs --trust"),
                _ => (BAD, "fails"),
            };
            pen.indent(1).plain(format_args!("{}: ", server.name)).write(style, verdict).end_line();
            for line in server
                .error
                .iter()
                .filter(|_| matches!(server.state, "ready" | "failed") || server.install_hint.is_none())
                .flat_map(|error| error.lines())
            {
                pen.indent(2).plain(line).end_line();
            }
            if let Some(hint) = server.install_hint.as_ref().filter(|_| matches!(server.state, "missing" | "failed")) {
                pen.indent(2).plain(format_args!("to install: {hint}")).end_line();
            }
        }
    }
}

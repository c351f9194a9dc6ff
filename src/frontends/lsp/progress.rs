use std::sync::atomic::{AtomicU32, Ordering};

use tokio::sync::mpsc;
use tower_lsp::Client;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd, WorkDoneProgressReport, notification,
};

use crate::broker::Progress;

/// Shows what arrives until the sender is dropped, so that even a cancelled request ends its progress.
/// Without a token from the request it makes one, if the editor `may_create` them.
pub async fn show(
    client: Client,
    token: Option<ProgressToken>,
    may_create: bool,
    mut reports: mpsc::Receiver<Progress>,
) {
    static TOKENS: AtomicU32 = AtomicU32::new(0);
    let Some(first) = reports.recv().await else { return };
    let token = match token {
        Some(token) => token,
        None => {
            let token = ProgressToken::String(format!("symbroker/{}", TOKENS.fetch_add(1, Ordering::Relaxed)));
            if !may_create
                || client
                    .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() })
                    .await
                    .is_err()
            {
                return;
            }
            token
        }
    };
    let send = |step| {
        client.send_notification::<notification::Progress>(ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(step),
        })
    };
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
        title: "symbroker".to_owned(),
        message: Some(first.to_string()),
        ..Default::default()
    }))
    .await;
    while let Some(progress) = reports.recv().await {
        send(WorkDoneProgress::Report(WorkDoneProgressReport {
            message: Some(progress.to_string()),
            ..Default::default()
        }))
        .await;
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}

//! MCP over streamable HTTP. It keeps no sessions, so there are none to expire, leak or hijack.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use subtle::ConstantTimeEq;

use super::cancellation::{CallId, LABEL_HEADER, RunningCalls, new_label};
use super::listener::BoundedListener;
use super::{Connection, Handler, Tools, too_large};
use crate::limits::MAX_REQUEST_BYTES;
use crate::model::{Error, Result};
use crate::servers::framing::parse_json;

const TOKEN_VARIABLE: &str = "SYMBROKER_TOKEN";

pub struct Endpoint {
    listener: std::net::TcpListener,
    token: Option<Arc<str>>,
    hosts: Vec<String>,
    origins: Vec<String>,
}

impl Endpoint {
    /// `address` is `HOST:PORT`, or a port on loopback.
    pub fn bind(address: &str, other_hosts: &[String]) -> Result<Self> {
        let refused = |why: String| Error::invalid("http", format!("cannot listen on {address}: {why}"));
        let written = address
            .trim_start_matches(':')
            .parse::<u16>()
            .map_or_else(|_| address.to_owned(), |port| format!("127.0.0.1:{port}"));
        let addresses: Vec<SocketAddr> =
            written.to_socket_addrs().map_err(|error| refused(error.to_string()))?.collect();
        let token = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty());
        if token.is_none() && !addresses.iter().all(|address| address.ip().is_loopback()) {
            return Err(refused(format!("it is not loopback, and {TOKEN_VARIABLE} is not set"))
                .suggest(format!("Set {TOKEN_VARIABLE} to a secret that clients send as a bearer token.")));
        }
        let listener = std::net::TcpListener::bind(&addresses[..]).map_err(|error| refused(error.to_string()))?;
        let local = listener.local_addr().map_err(|error| refused(error.to_string()))?;
        let own = [
            local.ip().to_string(),
            written.rsplit_once(':').map_or("", |(host, _)| host).trim_matches(['[', ']']).to_owned(),
        ];
        let hosts: Vec<String> = ["localhost", "127.0.0.1", "::1"]
            .map(str::to_owned)
            .into_iter()
            .chain(own)
            .chain(other_hosts.iter().cloned())
            .collect();
        let origin = |host: &String| {
            if host.contains(':') {
                format!("http://[{host}]:{}", local.port())
            } else {
                format!("http://{host}:{}", local.port())
            }
        };
        eprintln!("symbroker: serving MCP at http://{local}/mcp");
        Ok(Self { listener, token: token.map(Arc::from), origins: hosts.iter().map(origin).collect(), hosts })
    }

    pub async fn serve(self, tools: Tools) -> io::Result<()> {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(self.hosts)
            .with_allowed_origins(self.origins)
            .enforce_origin_validation()
            .with_max_request_body_bytes(MAX_REQUEST_BYTES);
        let calls = Arc::new(RunningCalls::default());
        let handler = Handler { tools, connection: Connection::Http(calls.clone()) };
        let service =
            StreamableHttpService::new(move || Ok(handler.clone()), Arc::new(NeverSessionManager::default()), config);
        let token = self.token;
        let authorise = move |request: Request, next: Next| {
            let is_allowed = token.as_deref().is_none_or(|token| bears(&request, token));
            async move {
                match is_allowed {
                    true => next.run(request).await,
                    false => (
                        StatusCode::UNAUTHORIZED,
                        [(header::WWW_AUTHENTICATE, "Bearer")],
                        "the bearer token is missing or wrong\n",
                    )
                        .into_response(),
                }
            }
        };
        let router = axum::Router::new().route_service("/mcp", service);
        let router = router.layer(middleware::from_fn_with_state(calls, attend)).layer(middleware::from_fn(authorise));
        axum::serve(BoundedListener::new(self.listener)?, router).await
    }
}

fn bears(request: &Request, token: &str) -> bool {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && bool::from(given.trim().as_bytes().ct_eq(token.as_bytes()))
    })
}

/// Does for a message what rmcp leaves out where there are no sessions.
async fn attend(State(calls): State<Arc<RunningCalls>>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let Ok(body) = axum::body::to_bytes(body, MAX_REQUEST_BYTES).await else {
        let refusal = too_large(Value::Null).to_string();
        return (StatusCode::PAYLOAD_TOO_LARGE, [(header::CONTENT_TYPE, "application/json")], refusal).into_response();
    };
    // rmcp answers what is not JSON.
    let Ok(message) = parse_json::<Value>(&body) else {
        return next.run(Request::from_parts(head, body.into())).await;
    };
    head.headers.remove(header::CONTENT_LENGTH);
    let named = CallId::new(&head.headers, message["params"]["requestId"].clone());
    let (method, body) = (message["method"].clone(), message.to_string());
    drop(message);
    let mut response = next.run(Request::from_parts(head, body.into())).await;
    match method.as_str().filter(|_| response.status().is_success()) {
        Some("initialize") => drop(response.headers_mut().insert(LABEL_HEADER, new_label())),
        Some("notifications/cancelled") => calls.cancel(&named),
        _ => {}
    }
    response
}

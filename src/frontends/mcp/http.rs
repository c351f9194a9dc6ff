//! MCP over streamable HTTP. It keeps no sessions, so there are none to expire, leak or hijack.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::IntoResponse;
use axum::serve::Listener;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, Sleep};

use super::Handler;
use crate::limits::{MAX_HTTP_CONNECTIONS, MAX_REQUEST_BYTES};
use crate::model::{Error, Result};
use crate::tools::Toolbox;

const TOKEN_VARIABLE: &str = "SYMBROKER_TOKEN";
/// Longer than any call may take.
const IDLE_TIME: Duration = Duration::from_secs(600);
const TOO_MANY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\nContent-Length: 21\r\n\r\ntoo many connections\n";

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

    pub async fn serve(self, toolbox: Toolbox) -> io::Result<()> {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(self.hosts)
            .with_allowed_origins(self.origins)
            .enforce_origin_validation()
            .with_max_request_body_bytes(MAX_REQUEST_BYTES);
        let service = StreamableHttpService::new(
            move || Ok(Handler(toolbox.clone())),
            Arc::new(NeverSessionManager::default()),
            config,
        );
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
        let router = axum::Router::new().route_service("/mcp", service).layer(middleware::from_fn(authorise));
        self.listener.set_nonblocking(true)?;
        let listener = BoundedListener {
            inner: TcpListener::from_std(self.listener)?,
            seats: Arc::new(Semaphore::new(MAX_HTTP_CONNECTIONS)),
        };
        axum::serve(listener, router).await
    }
}

fn bears(request: &Request, token: &str) -> bool {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && bool::from(given.trim().as_bytes().ct_eq(token.as_bytes()))
    })
}

struct BoundedListener {
    inner: TcpListener,
    seats: Arc<Semaphore>,
}

impl Listener for BoundedListener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        loop {
            let (stream, peer) = Listener::accept(&mut self.inner).await;
            let outcome = match self.seats.clone().try_acquire_owned() {
                Ok(seat) => match stream.set_nodelay(true) {
                    Ok(()) => {
                        return (
                            Connection { stream, idle: Box::pin(tokio::time::sleep(IDLE_TIME)), _seat: seat },
                            peer,
                        );
                    }
                    Err(error) => Err(error),
                },
                Err(_) => stream.into_std().and_then(|mut stream| io::Write::write_all(&mut stream, TOO_MANY)),
            };
            tracing::warn!(
                "a connection from {peer} was turned away: {}",
                outcome.err().map_or("there are too many".to_owned(), |error| error.to_string())
            );
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.inner.local_addr()
    }
}

/// Gives up its seat when it closes, or has been silent for too long.
struct Connection {
    stream: TcpStream,
    idle: Pin<Box<Sleep>>,
    _seat: OwnedSemaphorePermit,
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let polled = Pin::new(&mut self.stream).poll_read(context, buffer);
        if polled.is_ready() {
            self.idle.as_mut().reset(Instant::now() + IDLE_TIME);
            return polled;
        }
        self.idle.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

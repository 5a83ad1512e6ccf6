//! MCP over streamable HTTP, on loopback only and behind a bearer token.

use std::{net::Ipv4Addr, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use sluice_types::{Code, Context, Result};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::Toolbox;

const MAX_BODY_BYTES: usize = 1 << 20;

/// Stops listening when dropped.
pub struct HttpServer {
    pub url: String,
    pub token: String,
    toolbox: Toolbox,
    _listening: DropGuard,
}

/// Port 0 takes any free one.
pub async fn serve_http(toolbox: Toolbox, port: u16) -> Result<HttpServer> {
    let cannot = format!("Cannot listen on 127.0.0.1:{port}");
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.context(Code::BadInput, &cannot)?;
    let address = listener.local_addr().context(Code::Internal, cannot)?;
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).context(Code::Internal, "Cannot make a token")?;
    let token = hex::encode(secret);

    let stop = CancellationToken::new();
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .enforce_origin_validation()
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .with_cancellation_token(stop.clone());
    let served = toolbox.clone();
    let service = StreamableHttpService::new(
        move || Ok(served.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let expected = blake3::hash(format!("Bearer {token}").as_bytes());
    let router = Router::new()
        .route_service("/mcp", service)
        .layer(middleware::from_fn_with_state(expected, require_token));
    let serving =
        axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
    tokio::spawn(serving.into_future());
    Ok(HttpServer {
        url: format!("http://{address}/mcp"),
        token,
        toolbox,
        _listening: stop.drop_guard(),
    })
}

impl HttpServer {
    /// Returns when the running calls have been cancelled and logged.
    pub async fn shutdown(self) {
        self.toolbox.close().await;
    }
}

async fn require_token(
    State(expected): State<blake3::Hash>,
    request: Request,
    next: Next,
) -> Response {
    // Hashes compare in constant time.
    if request
        .headers()
        .get(AUTHORIZATION)
        .is_some_and(|given| blake3::hash(given.as_bytes()) == expected)
    {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "Send Sluice's token as `Authorization: Bearer TOKEN`.")
        .into_response()
}

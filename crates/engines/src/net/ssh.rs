//! A tunnel from a loopback port to the database, through an SSH server.

mod host_key;
mod known_hosts;
mod login;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use russh::{
    Channel,
    client::{self, Config, Handle, Msg},
};
use sluice_types::{Code, Context, Engine, Error, Result, Ssh, Target};
use tokio::{net::TcpListener, task::JoinSet};

use self::host_key::{HostCheck, Refusal};
use super::{KEEPALIVE, dial};
use crate::errors::sentence;

/// Long enough to touch a hardware key.
const TIME_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Tunnel {
    address: SocketAddr,
    /// Ends its task when dropped.
    _forwarding: JoinSet<()>,
}

impl Tunnel {
    pub async fn open(ssh: &Ssh, secret: Option<&str>, target: &Target) -> Result<Self> {
        let late = |_| unreachable(ssh, format!("no answer within {} s", TIME_LIMIT.as_secs()));
        let opening = async {
            let session = sign_in(ssh, secret).await?;
            // Opened now, so that a database which the SSH server cannot reach is named as such.
            let first = channel(&session, target).await.map_err(|cause| {
                let (host, port) = (&target.host, target.port_or_default());
                let message = format!(
                    "The SSH server {} could not reach {host}, port {port}: {} Give the host and \
                     port as that server sees them, and check that it allows forwarding.",
                    ssh.host,
                    sentence(cause)
                );
                Error::new(Code::Unreachable, message)
            })?;
            Ok::<_, Error>((session, first))
        };
        let (session, first) = tokio::time::timeout(TIME_LIMIT, opening).await.map_err(late)??;

        let no_port = "Could not open a local port for the tunnel";
        let listener = TcpListener::bind("127.0.0.1:0").await.context(Code::Ssh, no_port)?;
        let address = listener.local_addr().context(Code::Ssh, no_port)?;
        let mut forwarding = JoinSet::new();
        forwarding.spawn(forward(listener, session, first, target.clone()));
        Ok(Self { address, _forwarding: forwarding })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

async fn sign_in(ssh: &Ssh, secret: Option<&str>) -> Result<Handle<HostCheck>> {
    let port = ssh.port.unwrap_or(22);
    let check = HostCheck::new(ssh, port)?;
    let mut config = Config::default();
    config.preferred = check.preferred();
    config.keepalive_interval = Some(KEEPALIVE);
    let stream = dial(&ssh.host, port).await.map_err(|cause| unreachable(ssh, cause))?;
    let mut session = match client::connect_stream(Arc::new(config), stream, check).await {
        Ok(session) => session,
        Err(Refusal::HostKey(error)) => return Err(error),
        Err(Refusal::Protocol(cause)) => return Err(unreachable(ssh, cause)),
    };
    login::authenticate(&mut session, ssh, secret).await?;
    Ok(session)
}

async fn channel(session: &Handle<HostCheck>, to: &Target) -> Result<Channel<Msg>, russh::Error> {
    let (host, port) = (to.host.as_str(), to.port_or_default());
    if !host.starts_with('/') {
        return session.channel_open_direct_tcpip(host, port.into(), "127.0.0.1", 0).await;
    }
    let path = match to.engine {
        Engine::Postgres => super::postgres_socket(host, port),
        _ => host.to_owned(),
    };
    session.channel_open_direct_streamlocal(path).await
}

async fn forward(
    listener: TcpListener,
    session: Handle<HostCheck>,
    first: Channel<Msg>,
    to: Target,
) {
    let mut ready = Some(first);
    let mut links = JoinSet::new();
    while let Ok((mut near, _)) = listener.accept().await {
        while links.try_join_next().is_some() {}
        let far = match ready.take() {
            Some(first) => Ok(first),
            None => channel(&session, &to).await,
        };
        let Ok(far) = far else { continue };
        near.set_nodelay(true).ok();
        links.spawn(async move {
            tokio::io::copy_bidirectional(&mut near, &mut far.into_stream()).await.ok();
        });
    }
}

fn unreachable(ssh: &Ssh, cause: impl std::fmt::Display) -> Error {
    let (host, port) = (&ssh.host, ssh.port.unwrap_or(22));
    let message =
        format!("Could not reach the SSH server {host}, port {port}: {}", sentence(cause));
    Error::new(Code::Ssh, message)
}

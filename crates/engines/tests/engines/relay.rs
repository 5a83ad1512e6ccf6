//! A loopback port in front of a test's server, for links that misbehave.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use sluice_testkit::skip;
use sluice_types::Target;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
    task::JoinSet,
};

#[derive(Default)]
struct Faults {
    cutting: AtomicBool,
    silent: AtomicBool,
    slow_to_connect: AtomicBool,
}

pub struct Relay {
    faults: Arc<Faults>,
    _accepting: JoinSet<()>,
}

impl Relay {
    /// Listens on `host`, and points `target` there. `None` if the machine lacks that address.
    pub async fn before(target: &mut Target, host: &str) -> Option<Self> {
        let Ok(listener) = TcpListener::bind((host, 0)).await else {
            return skip(&format!("The loopback address {host}"));
        };
        let server = (target.host.clone(), target.port_or_default());
        (target.host, target.port) = (host.to_owned(), Some(listener.local_addr().unwrap().port()));
        let faults = Arc::<Faults>::default();
        let (mut accepting, shared) = (JoinSet::new(), faults.clone());
        accepting.spawn(async move {
            let mut links = JoinSet::new();
            while let Ok((near, _)) = listener.accept().await {
                if shared.slow_to_connect.load(Relaxed) {
                    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
                }
                let far = TcpStream::connect(server.clone()).await.unwrap();
                links.spawn(carry(near, far, shared.clone()));
            }
        });
        Some(Self { faults, _accepting: accepting })
    }

    /// The server gets the next request, and its answer is lost with the link.
    pub fn cut_at_next_answer(&self) {
        self.faults.cutting.store(true, Relaxed);
    }

    pub fn delay_new_links(&self) {
        self.faults.slow_to_connect.store(true, Relaxed);
    }

    /// Links stay open, and no answer comes back.
    pub fn go_silent(&self) {
        self.faults.silent.store(true, Relaxed);
    }
}

async fn carry(mut near: TcpStream, mut far: TcpStream, faults: Arc<Faults>) {
    near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
    let ((mut requests, mut to_client), (mut answers, mut to_server)) = (near.split(), far.split());
    let answering = async {
        let mut bytes = vec![0; 16 * 1024];
        while let Ok(length @ 1..) = answers.read(&mut bytes).await {
            if faults.silent.load(Relaxed) {
                std::future::pending::<()>().await;
            }
            if faults.cutting.load(Relaxed) || to_client.write_all(&bytes[..length]).await.is_err()
            {
                return;
            }
        }
    };
    tokio::select! {
        _ = tokio::io::copy(&mut requests, &mut to_server) => {}
        () = answering => {}
    }
}

/// A loopback port that is held, so that nothing else can listen on it.
pub fn held_port() -> (TcpSocket, u16) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

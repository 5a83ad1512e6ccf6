//! Random values and authenticated encryption.

use aes_gcm::{
    Aes256Gcm, KeyInit,
    aead::{Aead, Payload},
};
use sluice_types::{Code, Context, Result};

const NONCE_LENGTH: usize = 12;

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).context(Code::Internal, "The system gave no random bytes")?;
    Ok(bytes)
}

pub fn random_id() -> Result<String> {
    random_bytes::<8>().map(hex::encode)
}

/// An AES-256-GCM key.
#[derive(Clone)]
pub struct Key(pub [u8; 32]);

impl Key {
    /// The nonce, then the ciphertext. It opens only with the same `context`.
    pub fn seal(&self, plain: &[u8], context: &[u8]) -> Result<Vec<u8>> {
        let nonce = random_bytes::<NONCE_LENGTH>()?;
        let sealed = self.cipher().encrypt(&nonce.into(), Payload { msg: plain, aad: context });
        Ok([&nonce[..], &sealed.context(Code::Internal, "Cannot encrypt")?].concat())
    }

    pub fn open(&self, sealed: &[u8], context: &[u8]) -> Option<Vec<u8>> {
        let (nonce, sealed) = sealed.split_first_chunk::<NONCE_LENGTH>()?;
        self.cipher().decrypt(&(*nonce).into(), Payload { msg: sealed, aad: context }).ok()
    }

    fn cipher(&self) -> Aes256Gcm {
        Aes256Gcm::new(&self.0.into())
    }
}

//! Sluice's own file: a JSON envelope around the encrypted list of connections. Every later release
//! must open version 1, so a change to these types, or to those inside them, needs a new version.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sluice_store::{Key, random_bytes};
use sluice_types::{Code, Connection, Context, Error, Result, Rules, Secrets, Target};
use unicode_normalization::UnicodeNormalization;

use super::found::{Found, bad};

pub(super) const FORMAT: &str = "sluice-connections";
const VERSION: u64 = 1;
/// Authenticated with the data, so that no other kind or version of file opens as this one.
const CONTEXT: &[u8] = b"sluice-connections 1";
const SHORTEST_PASSPHRASE: usize = 8;
/// N × r × p, four times what is written: at most 512 MiB and a few seconds.
const MOST_WORK: u128 = 1 << 22;

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u64,
    scrypt: Scrypt,
    /// In hex: the nonce, the ciphertext and the tag.
    aes_256_gcm: String,
}

#[derive(Serialize, Deserialize)]
struct Scrypt {
    log_n: u8,
    r: u16,
    p: u16,
    /// In hex.
    salt: String,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    name: String,
    target: Target,
    secrets: Secrets,
    rules: Rules,
    notes: String,
}

pub fn check_passphrase(passphrase: &str) -> Result<()> {
    if passphrase.nfc().count() < SHORTEST_PASSPHRASE {
        return Err(bad(format!("A passphrase has at least {SHORTEST_PASSPHRASE} characters.")));
    }
    Ok(())
}

pub(super) fn seal(connections: Vec<(Connection, Secrets)>, passphrase: &str) -> Result<Vec<u8>> {
    let saved = |(Connection { name, target, rules, notes, .. }, secrets)| Saved {
        name,
        target,
        secrets,
        rules,
        notes,
    };
    let plain = encode(&connections.into_iter().map(saved).collect::<Vec<_>>())?;
    let scrypt = Scrypt { log_n: 17, r: 8, p: 1, salt: hex::encode(random_bytes::<16>()?) };
    let sealed = scrypt.key(passphrase)?.seal(&plain, CONTEXT)?;
    encode(&Envelope {
        format: FORMAT.to_owned(),
        version: VERSION,
        scrypt,
        aes_256_gcm: hex::encode(sealed),
    })
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(value).context(Code::Internal, "Cannot encode the connections")
}

/// `None` with no passphrase, once it is clear that asking for one is worthwhile.
pub(super) fn open(file: &Value, passphrase: Option<&str>) -> Result<Option<Vec<Found>>> {
    if file["version"].as_u64().is_some_and(|version| version > VERSION) {
        let message = "This export is from a newer release of Sluice. Update Sluice to import it.";
        return Err(Error::new(Code::Unsupported, message));
    }
    let envelope = Envelope::deserialize(file).ok().filter(|it| it.version == VERSION);
    let envelope = envelope.ok_or_else(damaged)?;
    let sealed = hex::decode(&envelope.aes_256_gcm).map_err(|_| damaged())?;
    envelope.scrypt.bounded()?;
    let Some(passphrase) = passphrase else { return Ok(None) };
    let plain = envelope.scrypt.key(passphrase)?.open(&sealed, CONTEXT).ok_or_else(|| {
        bad("The passphrase is wrong, or the file was changed after it was exported.")
    })?;
    let entries: Vec<Value> = serde_json::from_slice(&plain).map_err(|_| damaged())?;
    Ok(Some(entries.iter().map(entry).collect()))
}

/// Serde's own message could quote a password.
fn entry(entry: &Value) -> Found {
    match Saved::deserialize(entry) {
        Ok(Saved { name, target, secrets, rules, notes }) => {
            Found { rules, notes, ..Found::new(name, Ok((target, secrets))) }
        }
        Err(_) => Found::new(
            entry["name"].as_str().unwrap_or_default(),
            Err(bad("It has an engine or a setting that this release lacks. Update Sluice.")),
        ),
    }
}

impl Scrypt {
    /// The file chooses these, before anything shows that it is genuine.
    fn bounded(&self) -> Result<scrypt::Params> {
        let work = (u128::from(self.r) * u128::from(self.p)) << self.log_n.min(64);
        if work > MOST_WORK || self.r > 32 || self.p > 16 {
            let message = "This export asks for more memory or time than Sluice spends on a \
                           passphrase. Export it again.";
            return Err(Error::new(Code::Limit, message));
        }
        scrypt::Params::new(self.log_n, self.r.into(), self.p.into()).map_err(|_| damaged())
    }

    /// Systems differ in how they compose an accented letter, so the passphrase is normalised.
    fn key(&self, passphrase: &str) -> Result<Key> {
        let passphrase: String = passphrase.nfc().collect();
        let salt = hex::decode(&self.salt).map_err(|_| damaged())?;
        let mut key = [0; 32];
        scrypt::scrypt(passphrase.as_bytes(), &salt, &self.bounded()?, &mut key)
            .context(Code::Internal, "Cannot derive the key")?;
        Ok(Key(key))
    }
}

fn damaged() -> Error {
    bad("This export is damaged. Copy it again, or make a new one.")
}

//! TLS with the modes of psql.

use std::sync::Arc;

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms, aws_lc_rs},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
    sign::{CertifiedKey, SingleCertAndKey},
};
use sluice_types::{Code, Context, Error, Result, Tls, TlsMode};
use x509_cert::{
    Certificate,
    der::{
        Decode,
        oid::db::{rfc4519::CN, rfc5280::ID_CE_SUBJECT_ALT_NAME},
    },
};

use crate::paths::expand;

/// Naming a CA makes `require` check the certificate against it.
pub(crate) fn effective_mode(tls: &Tls) -> TlsMode {
    match tls.mode {
        TlsMode::Require if tls.ca_file.is_some() => TlsMode::VerifyCa,
        mode => mode,
    }
}

pub(crate) fn client_config(tls: &Tls) -> Result<ClientConfig> {
    let provider = Arc::new(aws_lc_rs::default_provider());
    let mode = effective_mode(tls);
    let verifies = matches!(mode, TlsMode::VerifyCa | TlsMode::VerifyFull);
    let verifier = Verifier {
        trusted: if verifies { Some(trusted_certificates(tls)?) } else { None },
        // Anyone can get a certificate from a public authority, so only the name tells them apart.
        check_name: mode == TlsMode::VerifyFull || tls.ca_file.is_none(),
        algorithms: provider.signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .context(Code::Tls, "Could not set up TLS")?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let Some(cert_file) = &tls.cert_file else { return Ok(builder.with_no_client_auth()) };

    let key_file = tls.key_file.as_ref().unwrap_or(cert_file);
    let unusable = format!("{key_file} must hold an unencrypted private key in PEM form");
    let key = PrivateKeyDer::from_pem_file(expand(key_file)).context(Code::Tls, &unusable)?;
    let key = provider.key_provider.load_private_key(key).context(Code::Tls, &unusable)?;
    let identity = CertifiedKey::new(certificates_in(cert_file)?, key);
    Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))))
}

/// Those in the CA file or, with none, the system's. The latter are slow to load.
pub(crate) fn trusted_certificates(tls: &Tls) -> Result<Vec<CertificateDer<'static>>> {
    match &tls.ca_file {
        Some(file) => certificates_in(file),
        None => Ok(rustls_native_certs::load_native_certs().certs),
    }
}

fn certificates_in(file: &str) -> Result<Vec<CertificateDer<'static>>> {
    let certificates: Vec<_> = CertificateDer::pem_file_iter(expand(file))
        .and_then(Iterator::collect)
        .context(Code::Tls, format!("Could not read the certificate file {file}"))?;
    if certificates.is_empty() {
        return Err(Error::new(Code::Tls, format!("{file} holds no certificate in PEM form.")));
    }
    Ok(certificates)
}

/// Why a handshake failed, in words for people.
pub(crate) fn explain(cause: &std::io::Error) -> String {
    match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(
            CertificateError::UnknownIssuer | CertificateError::BadSignature,
        )) => {
            "the server's certificate is not signed by a trusted authority; give its CA file".into()
        }
        _ => cause.to_string(),
    }
}

#[derive(Debug)]
struct Verifier {
    /// `None` accepts any certificate.
    trusted: Option<Vec<CertificateDer<'static>>>,
    check_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Checked<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Checked<ServerCertVerified> {
        let Some(trusted) = &self.trusted else { return Ok(ServerCertVerified::assertion()) };
        if trusted.iter().any(|certificate| certificate == presented) {
            // A self-signed certificate is usually marked as a CA, which no chain may end in.
            check_dates(&decode(presented)?, now)?;
        } else {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(trusted.iter().map(|root| root.as_ref().into()));
            let unknown_issuer = |cause| match cause {
                rustls::Error::InvalidCertificate(CertificateError::Other(_))
                    if is_self_signed(presented) =>
                {
                    CertificateError::UnknownIssuer.into()
                }
                other => other,
            };
            let parsed = ParsedCertificate::try_from(presented).map_err(unknown_issuer)?;
            let algorithms = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &roots,
                intermediates,
                now,
                algorithms,
            )
            .map_err(unknown_issuer)?;
        }
        if self.check_name && !has_only_common_name(presented, &name.to_str()) {
            verify_server_name(&ParsedCertificate::try_from(presented)?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        if ParsedCertificate::try_from(certificate).is_err() {
            return self.verify_with_bare_key(message, certificate, signature);
        }
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        if ParsedCertificate::try_from(certificate).is_err() {
            return self.verify_with_bare_key(message, certificate, signature);
        }
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl Verifier {
    /// For X.509 version 1, which `openssl x509 -req` long made and rustls does not parse.
    fn verify_with_bare_key(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        let key = decode(certificate)?.tbs_certificate.subject_public_key_info.subject_public_key;
        let schemes = self.algorithms.mapping.iter();
        schemes
            .filter(|(scheme, _)| *scheme == signature.scheme)
            .flat_map(|(_, algorithms)| algorithms.iter())
            .find(|way| {
                way.verify_signature(key.raw_bytes(), message, signature.signature()).is_ok()
            })
            .map(|_| HandshakeSignatureValid::assertion())
            .ok_or(CertificateError::BadSignature.into())
    }
}

fn decode(certificate: &CertificateDer<'_>) -> Checked<Certificate> {
    Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding.into())
}

fn is_self_signed(certificate: &CertificateDer<'_>) -> bool {
    decode(certificate).is_ok_and(|it| it.tbs_certificate.issuer == it.tbs_certificate.subject)
}

fn check_dates(certificate: &Certificate, now: UnixTime) -> Checked<()> {
    let validity = certificate.tbs_certificate.validity;
    if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    Ok(())
}

/// As in psql, a certificate with no alternative names is matched by its common name.
fn has_only_common_name(certificate: &CertificateDer<'_>, host: &str) -> bool {
    let Ok(Certificate { tbs_certificate: body, .. }) = decode(certificate) else { return false };
    let mut extensions = body.extensions.iter().flatten();
    let mut subject = body.subject.0.iter().flat_map(|part| part.0.iter());
    !extensions.any(|extension| extension.extn_id == ID_CE_SUBJECT_ALT_NAME)
        && subject.any(|it| it.oid == CN && it.value.value().eq_ignore_ascii_case(host.as_bytes()))
}

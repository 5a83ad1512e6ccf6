//! Whether a server's certificate is good enough for the connection's mode.

use rustls::{
    CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};

use super::certificate::Certificate;

#[derive(Debug)]
pub(super) struct Verifier {
    /// `None` accepts any certificate.
    pub trusted: Option<Vec<CertificateDer<'static>>>,
    pub check_name: bool,
    pub algorithms: WebPkiSupportedAlgorithms,
}

type Checked<T> = Result<T, rustls::Error>;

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
        let decoded = Certificate::decode(presented).ok();
        let algorithms = self.algorithms.all;
        match &decoded {
            // A self-signed certificate is usually marked as a CA, which no chain may end in.
            Some(leaf) if trusted.contains(presented) => leaf.check_dates(now)?,
            Some(leaf) if leaf.is_version_1() => {
                let mut authorities = trusted.iter().flat_map(|der| Certificate::decode(der));
                if !authorities.any(|authority| authority.has_issued(leaf, algorithms)) {
                    Err(CertificateError::UnknownIssuer)?;
                }
                leaf.check_dates(now)?;
            }
            _ => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(trusted.iter().map(|root| root.as_ref().into()));
                let leaf = ParsedCertificate::try_from(presented)?;
                let is_self_signed = decoded.as_ref().is_some_and(Certificate::is_self_signed);
                verify_server_cert_signed_by_trust_anchor(
                    &leaf,
                    &roots,
                    intermediates,
                    now,
                    algorithms,
                )
                .map_err(|cause| {
                    if is_self_signed { CertificateError::UnknownIssuer.into() } else { cause }
                })?;
            }
        }
        match decoded.and_then(|leaf| leaf.common_name_is(&name.to_str())) {
            _ if !self.check_name => {}
            Some(true) => {}
            Some(false) => Err(CertificateError::NotValidForName)?,
            None => verify_server_name(&ParsedCertificate::try_from(presented)?, name)?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        self.verify_handshake(crypto::verify_tls12_signature, message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        self.verify_handshake(crypto::verify_tls13_signature, message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

type UsualCheck = fn(
    &[u8],
    &CertificateDer<'_>,
    &DigitallySignedStruct,
    &WebPkiSupportedAlgorithms,
) -> Checked<HandshakeSignatureValid>;

impl Verifier {
    fn verify_handshake(
        &self,
        usual: UsualCheck,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return usual(message, certificate, signature, &self.algorithms);
        }
        let signer = Certificate::decode(certificate)?;
        let schemes = self.algorithms.mapping.iter().filter(|it| it.0 == signature.scheme);
        schemes
            .flat_map(|(_, algorithms)| algorithms.iter())
            .any(|&algorithm| signer.has_signed(message, signature.signature(), algorithm))
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }
}

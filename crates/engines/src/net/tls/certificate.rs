//! Reading the certificates that psql accepts and rustls does not: those that are their own
//! authority, those with only a common name, and X.509 version 1, which `openssl x509 -req` long made.

use aws_lc_rs::digest;
use rustls::{
    CertificateError,
    pki_types::{SignatureVerificationAlgorithm, UnixTime},
};
use x509_cert::{
    Version,
    der::{
        Decode, Encode,
        oid::{
            ObjectIdentifier,
            db::{rfc4519::CN, rfc5280, rfc5912 as oid},
        },
    },
};

pub(super) struct Certificate(x509_cert::Certificate);

impl Certificate {
    pub fn decode(der: &[u8]) -> Result<Self, CertificateError> {
        x509_cert::Certificate::from_der(der).map(Self).map_err(|_| CertificateError::BadEncoding)
    }

    pub fn is_version_1(&self) -> bool {
        self.0.tbs_certificate.version == Version::V1
    }

    pub fn is_self_signed(&self) -> bool {
        self.0.tbs_certificate.issuer == self.0.tbs_certificate.subject
    }

    pub fn check_dates(&self, now: UnixTime) -> Result<(), CertificateError> {
        let validity = self.0.tbs_certificate.validity;
        if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
            return Err(CertificateError::NotValidYet);
        }
        if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
            return Err(CertificateError::Expired);
        }
        Ok(())
    }

    /// `None` if it has alternative names, which then are all that counts.
    pub fn common_name_is(&self, host: &str) -> Option<bool> {
        let mut subject = self.0.tbs_certificate.subject.0.iter().flat_map(|part| part.0.iter());
        let is_host = |name: &[u8]| name.eq_ignore_ascii_case(host.as_bytes());
        let matches = subject.any(|it| it.oid == CN && is_host(it.value.value()));
        (!self.has(rfc5280::ID_CE_SUBJECT_ALT_NAME)).then_some(matches)
    }

    pub fn has_signed(
        &self,
        message: &[u8],
        signature: &[u8],
        algorithm: &dyn SignatureVerificationAlgorithm,
    ) -> bool {
        let key = &self.0.tbs_certificate.subject_public_key_info.subject_public_key;
        algorithm.verify_signature(key.raw_bytes(), message, signature).is_ok()
    }

    /// An authority with name constraints is not counted, since they are not checked here.
    pub fn has_issued(
        &self,
        other: &Self,
        algorithms: &[&dyn SignatureVerificationAlgorithm],
    ) -> bool {
        let (Ok(body), Ok(used)) =
            (other.0.tbs_certificate.to_der(), other.0.signature_algorithm.to_der())
        else {
            return false;
        };
        self.0.tbs_certificate.subject == other.0.tbs_certificate.issuer
            && !self.has(rfc5280::ID_CE_NAME_CONSTRAINTS)
            && algorithms
                .iter()
                .filter(|algorithm| used.ends_with(&algorithm.signature_alg_id()))
                .any(|&algorithm| self.has_signed(&body, other.0.signature.raw_bytes(), algorithm))
    }

    fn has(&self, extension: ObjectIdentifier) -> bool {
        self.0.tbs_certificate.extensions.iter().flatten().any(|it| it.extn_id == extension)
    }
}

/// RFC 5929's `tls-server-end-point`.
pub(crate) fn end_point_hash(certificate: &[u8]) -> Option<Vec<u8>> {
    let hash = match Certificate::decode(certificate).ok()?.0.signature_algorithm.oid {
        oid::SHA_1_WITH_RSA_ENCRYPTION
        | oid::SHA_256_WITH_RSA_ENCRYPTION
        | oid::ECDSA_WITH_SHA_256 => &digest::SHA256,
        oid::SHA_384_WITH_RSA_ENCRYPTION | oid::ECDSA_WITH_SHA_384 => &digest::SHA384,
        oid::SHA_512_WITH_RSA_ENCRYPTION | oid::ECDSA_WITH_SHA_512 => &digest::SHA512,
        _ => return None,
    };
    Some(digest::digest(hash, certificate).as_ref().to_vec())
}

use sluice_types::{Code, Error, Result, facts::Examiner};

pub(super) async fn examine(_: &mut mysql_async::Conn, examiner: &mut dyn Examiner) -> Result<()> {
    match examiner.wants() {
        Some(_) => Err(Error::new(Code::Unsupported, "The catalog cannot be examined yet.")),
        None => Ok(()),
    }
}

//! Writes the window's TypeScript bindings. Run it with `npm run bindings`.

fn main() -> std::io::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/bindings.ts");
    std::fs::write(path, sluice_app::typescript_bindings())
}

fn main() {
    // The page is embedded by a macro, which does not notice new files by itself.
    println!("cargo:rerun-if-changed=../ui/dist");
    tauri_build::build();
}

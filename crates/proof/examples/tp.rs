use std::io::BufRead;
fn main() {
    for line in std::io::stdin().lock().lines() {
        let line = line.unwrap_or_default();
        let (d, hex) = line.split_once(' ').unwrap_or_default();
        let b: Vec<u8> = (0..hex.len() / 2).filter_map(|i| u8::from_str_radix(&hex[2 * i..2 * i + 2], 16).ok()).collect();
        let Ok(d) = d.parse() else { return };
        let j = sluice_proof::judge(d, &String::from_utf8_lossy(&b));
        println!("{}\t{}\t{}", j.verdict.effect, j.verdict.reason, j.verdict.message.replace(char::is_control, " "));
    }
}

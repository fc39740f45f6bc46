//! Prints the nanoseconds that the crate `snow` takes to send a packet of 1400 bytes and to receive it.
//! `scripts/drop-in speed` builds this with `aes-gcm`, and with its stand-in.

use std::hint::black_box;
use std::time::{Duration, Instant};

const PACKETS: u32 = 100;

fn main() -> Result<(), snow::Error> {
    let builder = || "Noise_NN_25519_AESGCM_SHA256".parse().map(snow::Builder::new);
    let (mut client, mut server) = (builder()?.build_initiator()?, builder()?.build_responder()?);
    let (mut wire, mut received) = ([0; 1500], [0; 1500]);
    let len = client.write_message(&[], &mut wire)?;
    server.read_message(&wire[..len], &mut received)?;
    let len = server.write_message(&[], &mut wire)?;
    client.read_message(&wire[..len], &mut received)?;
    let (mut client, mut server) = (client.into_transport_mode()?, server.into_transport_mode()?);

    let mut best = Duration::MAX;
    for _ in 0..5000 {
        let start = Instant::now();
        for _ in 0..PACKETS {
            let len = client.write_message(black_box(&[7; 1400]), &mut wire)?;
            black_box(server.read_message(&wire[..len], &mut received)?);
        }
        best = best.min(start.elapsed());
    }
    println!("{}", (best / PACKETS).as_nanos());
    Ok(())
}

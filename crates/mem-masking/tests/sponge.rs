//! Every back end's sponge keeps the whole contract of `Sponge`, of which MRS uses only a part.

use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, Engine, MemBackend, Words};
use mem_masking::{Blake2b, Permutation};
use mode_kit::sponge::{Input, Sponge};
use mode_kit::{Backend, enter};
use testkit::noise;

const START: Words = [0x0123_4567_89ab_cdef; 16];

/// Passes each piece through the state in place, and then reads the state out.
fn duplex(engine: Engine, rate: usize, pieces: &mut [(Vec<u8>, Input)]) -> [u8; 128] {
    enter!(engine, |cpu| {
        let (mut start, mut end, mut at) = (START, [0; 128], 0);
        let mut sponge = cpu.bulk(4).sponge(&mut start);
        for (piece, input) in pieces {
            at = sponge.duplex(at, rate, InOutBuf::from(&mut piece[..]).into(), *input);
        }
        sponge.exchange(0, InOutBuf::from(&mut end[..]).into(), Input::Mixes);
        end
    })
}

/// The same, a byte at a time.
fn model(rate: usize, pieces: &mut [(Vec<u8>, Input)]) -> Vec<u8> {
    let (mut state, mut at) = (START.map(u64::to_le_bytes), 0);
    for (piece, input) in pieces {
        for byte in piece {
            if at == rate {
                let mut words = state.map(u64::from_le_bytes);
                Blake2b::<4>::permute(&mut words);
                (state, at) = (words.map(u64::to_le_bytes), 0);
            }
            let (place, given) = (&mut state[at / 8][at % 8], *byte);
            *byte ^= *place;
            *place = if *input == Input::Replaces { given } else { *byte };
            at += 1;
        }
    }
    state.concat()
}

#[test]
fn data_may_come_in_any_pieces() {
    for engine in Backend::ALL.iter().filter_map(|&backend| Engine::new(backend)) {
        for (rate, first) in
            [96, 128].into_iter().flat_map(|rate| (0..=130).map(move |n| (rate, n)))
        {
            for [a, b] in [[Input::Mixes, Input::Replaces], [Input::Replaces, Input::Mixes]] {
                let mut ours = [(noise(1, first), a), (noise(2, 21), b), (noise(3, 300), a)];
                let mut expected = ours.clone();
                let state = duplex(engine, rate, &mut ours);
                assert_eq!(state[..], model(rate, &mut expected), "{}", engine.backend());
                assert!(ours == expected, "{} after {first} bytes", engine.backend());
            }
        }
    }
}

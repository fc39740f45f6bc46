// What the radio and its gateway agree on. A real device gets its own key when it is provisioned.
const READING_KEY: [u8; 16] = *b"demo sensor key.";
const READING_HEADER: &[u8] = b"node 7";
const READING: [u8; 24] = *b"21.5 C, 40% RH, 1013 hPa";
// A real device keeps its count in memory that survives a reset: a nonce must never repeat.
const READING_COUNT: u64 = 1;

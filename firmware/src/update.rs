// What the server and the node agree on. A real device gets its own key when it is provisioned.
const UPDATE_KEY: [u8; 16] = *b"demo update key.";
const UPDATE_HEADER: &[u8] = b"update for model 7";
const UPDATE_VERSION: u64 = 42;

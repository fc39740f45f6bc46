//! Keys, values, the stream core, and one battery for the std and the tokio types.

mod adapters;
mod any_aes;
mod async_sinks;
mod chunks;
mod ciphers;
mod columns;
mod common;
mod device;
mod economy;
mod errors;
mod key_text;
mod keyring;
mod keyset_changes;
mod keyset_errors;
mod keyset_inputs;
mod keyset_json;
mod keyset_peers;
mod keyset_vectors;
mod peers;
mod polled;
mod reading;
mod seeking;
mod tokio_only;
mod values;
mod vectors;
mod writing;

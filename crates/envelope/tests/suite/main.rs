//! Values, the stream core, and one battery for the std and the tokio types.

mod adapters;
mod async_sinks;
mod chunks;
mod ciphers;
mod common;
mod device;
mod economy;
mod errors;
mod keyring;
mod peers;
mod polled;
mod reading;
mod seeking;
mod tokio_only;
mod values;
mod vectors;
mod writing;

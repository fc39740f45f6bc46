//! Values, the stream core, and one battery for the std and the tokio types.

mod adapters;
mod async_sinks;
mod chunks;
mod ciphers;
mod common;
mod device;
mod economy;
mod errors;
mod in_place;
mod keyring;
mod peers;
mod polled;
mod ranges;
mod reading;
mod sealing_reader;
mod seeking;
mod tokio_only;
mod values;
mod vectors;
mod writing;

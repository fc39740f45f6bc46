//! Writes this CPU's figures into `docs/performance.md`, its chart and the README.

use crate::markdown::{replace_block, replace_or_add_block};
use crate::times::Times;
use crate::{chart, machine, tables};
use std::error::Error;
use std::fs;
use std::path::Path;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Where the figures are from. It is found out before the measuring, so that an error comes early.
pub(crate) struct Source {
    cpu: String,
    compiler: String,
}

/// The generated texts.
pub(crate) struct Pages {
    chart: String,
    performance: String,
    readme: String,
}

impl Source {
    pub(crate) fn this_machine() -> Result<Self, Box<dyn Error>> {
        Ok(Self { cpu: machine::cpu_kind()?, compiler: machine::compiler()? })
    }

    fn chart_file(&self) -> String {
        let name =
            self.cpu.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        format!("speed-{name}.svg")
    }

    pub(crate) fn pages(&self, times: &Times) -> Pages {
        let (Self { cpu, compiler }, file) = (self, self.chart_file());
        let (clock, sections) = (1.0 / times.cycle(), tables::sections(times));
        let headline = tables::headline(times);
        Pages {
            chart: chart::svg(times, cpu),
            performance: format!(
                "## {cpu}\n\nMeasured at {clock:.1} GHz, with {compiler}.\n\n\
                 ![Sealing speed against message size]({file})\n\n{sections}"
            ),
            readme: format!(
                "Each figure is our speed as a multiple of the peer's, in one run of `scripts/performance` on one\n\
                 core of {cpu}. Under 1, the peer is faster. The fastest plain GCM is the best of `ring`,\n\
                 `aws-lc-rs` and `rscrypto` at that size.\n\n{headline}\n\
                 ![Sealing speed against message size](docs/{file})\n"
            ),
        }
    }

    pub(crate) fn write(&self, pages: &Pages) -> Result<(), Box<dyn Error>> {
        let (docs, readme) = (Path::new(ROOT).join("docs"), Path::new(ROOT).join("README.md"));
        fs::write(docs.join(self.chart_file()), &pages.chart)?;
        let performance = docs.join("performance.md");
        let page =
            replace_or_add_block(&fs::read_to_string(&performance)?, &self.cpu, &pages.performance);
        fs::write(performance, page)?;
        let page = replace_block(&fs::read_to_string(&readme)?, "speed", &pages.readme);
        Ok(fs::write(readme, page.ok_or("README.md has no block called speed")?)?)
    }
}

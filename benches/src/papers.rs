//! The cost of sealing, from Table 1 of the GCM-SIV, RIV and LAE papers.

/// A length, and the cycles of the two-key GCM-SIV and of GCM under a key that is set up, on Intel
/// Haswell and then on Broadwell.
pub(crate) const GCM_SIV: [(usize, [[f64; 2]; 2]); 6] = [
    (16, [[133., 178.], [121., 172.]]),
    (64, [[319., 236.], [278., 238.]]),
    (256, [[426., 421.], [401., 385.]]),
    (1024, [[1315., 1252.], [1085., 989.]]),
    (4096, [[4867., 4296.], [3837., 3243.]]),
    (8192, [[9611., 8399.], [7498., 6289.]]),
];

/// Cycles a byte on Haswell: message lengths, and each type's figures for the first so many of them.
pub(crate) struct PaperTable {
    pub(crate) lengths: &'static [usize],
    pub(crate) types: &'static [(&'static str, &'static [f64])],
}

pub(crate) const RIV: PaperTable = PaperTable {
    lengths: &[128, 256, 512, 1024, 2048, 4096, 8192, 16384],
    types: &[
        ("Riv256", &[3.81, 2.78, 2.14, 1.81, 1.62, 1.48, 1.40, 1.37]),
        ("Riv1024", &[3.53, 2.13, 1.81, 1.49, 1.37, 1.29, 1.25, 1.22]),
        ("Riv256TwoPass", &[1.71, 1.40, 1.26, 1.14, 1.08, 1.04, 1.01, 0.99]),
        ("Riv1024TwoPass", &[2.20, 1.60, 1.17, 1.08, 1.01, 0.97, 0.94, 0.92]),
    ],
};

/// The paper's last rows fall a little further, to 62, 24 and 39.
pub(crate) const LAE: PaperTable = PaperTable {
    lengths: &[10, 16, 32, 40, 64, 100, 128, 256, 512, 576, 1000, 1024, 1300, 1500],
    types: &[
        ("Lae1", &[212., 192., 126., 101., 93., 79., 76., 68., 64., 64.]),
        ("Lae2", &[81., 60., 43., 39., 33., 30., 29., 27., 25., 25.]),
        ("Lae3", &[196., 159., 98., 79., 68., 55., 52., 45., 41.]),
    ],
};

//! The papers' cycles a byte for sealing on Intel Haswell.

/// Message lengths, and each type's figures for the first so many of them.
pub(crate) struct Paper {
    pub(crate) name: &'static str,
    pub(crate) lengths: &'static [usize],
    pub(crate) types: &'static [(&'static str, &'static [f64])],
}

/// Its Table 1 has the cycles of a whole message, under a key that is set up.
pub(crate) const GCM_SIV: Paper = Paper {
    name: "GCM-SIV",
    lengths: &[16, 64, 256, 1024, 8192],
    types: &[
        ("GcmSivTwoKey", &[133. / 16., 319. / 64., 426. / 256., 1315. / 1024., 9611. / 8192.]),
        ("Aes128Gcm", &[178. / 16., 236. / 64., 421. / 256., 1252. / 1024., 8399. / 8192.]),
    ],
};

/// Its Table 2 has the peak, on a long message.
pub(crate) const MEM: Paper = Paper {
    name: "MEM",
    lengths: &[128 << 10],
    types: &[("Opp4", &[0.55]), ("Mro4", &[1.06]), ("Mrs4", &[2.40])],
};

pub(crate) const RIV: Paper = Paper {
    name: "RIV",
    lengths: &[128, 512, 2048, 16384],
    types: &[
        ("Riv256", &[3.81, 2.14, 1.62, 1.37]),
        ("Riv1024", &[3.53, 1.81, 1.37, 1.22]),
        ("Riv1024TwoPass", &[2.20, 1.17, 1.01, 0.92]),
    ],
};

pub(crate) const LAE: Paper = Paper {
    name: "LAE",
    lengths: &[10, 16, 32, 40, 64, 100, 128, 256, 512, 576],
    types: &[
        ("Lae1", &[212., 192., 126., 101., 93., 79., 76., 68., 64., 64.]),
        ("Lae2", &[81., 60., 43., 39., 33., 30., 29., 27., 25., 25.]),
        ("Lae3", &[196., 159., 98., 79., 68., 55., 52., 45., 41.]),
    ],
};

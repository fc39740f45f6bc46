//! AES's S-box as a circuit of 115 gates, from Boyar and Peralta, "A new combinational logic
//! minimization technique with applications to cryptology" (2010). The wires have their names.

use core::ops::{BitAnd, BitXor, Not};

/// Substitutes 32 bytes, of which plane i has bit i.
#[inline(always)]
pub(super) fn substitute(planes: &[u32; 8]) -> [u32; 8] {
    if const { usize::BITS >= 32 } { circuit(*planes) } else { by_bytes(planes) }
}

/// On an 8-bit CPU every gate on 32 bits would be four instructions, and few wires would have registers.
#[inline(always)]
fn by_bytes(planes: &[u32; 8]) -> [u32; 8] {
    let mut planes: [u32; 8] = *planes;
    for _ in 0..4 {
        let mut bytes: [u8; 8] = [0; _];
        for bit in 0..8 {
            bytes[bit] = planes[bit] as u8;
        }
        let bytes: [u8; 8] = circuit(bytes);
        for bit in 0..8 {
            planes[bit] = planes[bit] >> 8 | u32::from(bytes[bit]) << 24;
        }
    }
    planes
}

#[inline(always)]
fn circuit<W>([x7, x6, x5, x4, x3, x2, x1, x0]: [W; 8]) -> [W; 8]
where
    W: Copy + BitAnd<Output = W> + BitXor<Output = W> + Not<Output = W>,
{
    // A linear layer changes to the basis of a tower of fields.
    let (y14, y13, y9, y8, t0) = (x3 ^ x5, x0 ^ x6, x0 ^ x3, x0 ^ x5, x1 ^ x2);
    let (y1, y12) = (t0 ^ x7, y13 ^ y14);
    let (y4, y2, y5, t1) = (y1 ^ x3, y1 ^ x0, y1 ^ x6, x4 ^ y12);
    let (y3, y15, y20) = (y5 ^ y8, t1 ^ x5, t1 ^ x1);
    let (y6, y10, y11) = (y15 ^ x7, y15 ^ t0, y20 ^ y9);
    let (y7, y17, y19, y16) = (x7 ^ y11, y10 ^ y11, y10 ^ y8, t0 ^ y11);
    let (y21, y18) = (y13 ^ y16, x0 ^ y16);

    // The byte's norm lies in the field of 16 elements.
    let (t2, t7, t12) = (y12 & y15, y13 & y16, y9 & y11);
    let (t14, t16) = (y14 & y17 ^ t12, y8 & y10 ^ t12);
    let t21 = y3 & y6 ^ t2 ^ t14 ^ y20;
    let t22 = y4 & x7 ^ t2 ^ t16 ^ y19;
    let t23 = y5 & y1 ^ t7 ^ t14 ^ y21;
    let t24 = y2 & y7 ^ t7 ^ t16 ^ y18;

    // It is inverted there.
    let (t25, t26) = (t21 ^ t22, t21 & t23);
    let t27 = t24 ^ t26;
    let t29 = t25 & t27 ^ t22;
    let t33 = (t22 ^ t26) & (t23 ^ t24) ^ t24;
    let t36 = t24 & (t27 ^ t33);
    let t37 = t36 ^ t23 ^ t33;
    let t40 = t25 ^ t29 & (t27 ^ t36);

    // Its products with the two halves make the byte's inverse.
    let (t41, t42, t43, t44) = (t40 ^ t37, t29 ^ t33, t29 ^ t40, t33 ^ t37);
    let t45 = t42 ^ t41;
    let (z0, z1, z2, z3, z4) = (t44 & y15, t37 & y6, t33 & x7, t43 & y16, t40 & y1);
    let (z5, z6, z7, z8) = (t29 & y7, t42 & y11, t45 & y17, t41 & y10);
    let (z9, z10, z11, z12, z13) = (t44 & y12, t37 & y3, t33 & y4, t43 & y13, t40 & y5);
    let (z14, z15, z16, z17) = (t29 & y2, t42 & y9, t45 & y14, t41 & y8);

    // A last linear layer changes back, and is also AES's affine map.
    let (t46, t48, t53, t59) = (z15 ^ z16, z5 ^ z13, z0 ^ z3, z3 ^ z6 ^ z7);
    let (t57, t58, t64) = (z2 ^ z12 ^ t53, z4 ^ t46, z4 ^ t59);
    let (t62, t63) = (z7 ^ z8 ^ t58, z9 ^ z10 ^ t58);
    let (t65, t66) = (z14 ^ t57 ^ t62, z1 ^ t63);
    let (s0, s3, s4, s5) = (t59 ^ t63, t53 ^ t66, z2 ^ z5 ^ t66, z10 ^ z11 ^ t65);
    let (s1, s2) = (!(t64 ^ s3), !(z16 ^ z17 ^ t64 ^ t65));
    let (s6, s7) = (!(z12 ^ t48 ^ t62), !(t48 ^ t46 ^ t57));
    [s7, s6, s5, s4, s3, s2, s1, s0]
}

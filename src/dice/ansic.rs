//! The linear congruential generator x ← 1103515245·x + 12345 mod 2³¹.

/// The generator, at one of its states.
#[derive(Clone, Debug)]
pub struct Ansic {
    state: u32,
}

impl Ansic {
    /// Every state is below this. It is also the period.
    pub const MODULUS: u32 = 1 << 31;
    pub const DEFAULT_SEED: u32 = 12345;
    const MULTIPLIER: u32 = 1_103_515_245;
    const INCREMENT: u32 = 12345;

    pub fn new(seed: u32) -> Self {
        Self { state: seed }
    }

    /// Steps to the next state and returns it.
    pub fn advance(&mut self) -> u32 {
        // Wrapping drops a multiple of 2³², which is 0 modulo 2³¹, so 32 bits are enough.
        let product = self.state.wrapping_mul(Self::MULTIPLIER);
        self.state = product.wrapping_add(Self::INCREMENT) % Self::MODULUS;
        self.state
    }
}

#[cfg(test)]
mod tests {
    use super::Ansic;

    #[test]
    fn wrapping_at_32_bits_agrees_with_wide_arithmetic() {
        for seed in [0, 1, Ansic::DEFAULT_SEED, Ansic::MODULUS - 1] {
            let mut generator = Ansic::new(seed);
            let mut wide = u128::from(seed);
            let mut overflows = 0;
            for _ in 0..1_000_000 {
                let exact = 1_103_515_245 * wide + 12345;
                overflows += usize::from(exact > u128::from(u32::MAX));
                wide = exact % (1 << 31);
                assert_eq!(u128::from(generator.advance()), wide);
            }
            assert!(overflows > 999_000, "nearly every step should overflow");
        }
    }
}
